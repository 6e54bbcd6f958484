"""The base of every API view."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from twin.accounts.characters import check_characters
from twin.accounts.models import Token
from twin.accounts.roles import Needed
from vision.errors import InputError


class TooLarge(APIException):
    status_code = 413


# Subclasses' docstrings become the API's documentation, so this class has none to pass on.
class RoleView(APIView):
    read_role: Needed = None  # for GET, HEAD and OPTIONS; None lets nobody in
    write_role: Needed = None
    max_body_mb: float | None = None  # beyond Django's limit, which spares uploaded files

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        length = request.headers.get("Content-Length", "")
        if self.max_body_mb and length.isdecimal() and int(length) > self.max_body_mb * 2**20:
            raise TooLarge(_("The request is larger than %(limit)s MB.") % {"limit": self.max_body_mb})
        check_characters(request._request)

    def refuse_wall_displays(self, request: Request) -> None:
        """For stored pictures that may show people: anyone who passes the screen can copy its link."""
        if isinstance(request.user, Token) and request.user.workshop:
            self.permission_denied(request)


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Bad input is a 400 whose ``detail`` names the cause."""
    if isinstance(error, InputError):
        error = ParseError(error.render(_))
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge(_("The request is too large."))
    elif isinstance(error, RecursionError):
        error = ParseError(_("The request is nested too deeply."))
    elif isinstance(error, OverflowError):  # the REST framework's own fields raise it for the year 1
        error = ParseError(_("A number or a date is out of range."))
    return exception_handler(error, context)
