from collections.abc import Callable
from typing import Any, cast
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext

from twin.accounts.access import Access
from twin.accounts.api import RoleView
from twin.accounts.callers import identify
from twin.accounts.characters import check_characters
from vision.errors import InputError


class AccessMiddleware:
    """Sets ``request.user`` to the caller, and lets through only those whom the view declares."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        request.user = cast(Any, SimpleLazyObject(lambda: identify(request)))
        response = self.get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")  # a count from the browser's cache would be stale
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., object], args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if issubclass(getattr(view, "cls", object), RoleView):
            return None  # it checks for itself, and answers in JSON
        if getattr(view, "access", Access()).admits(request.user, request.method, kwargs.get("workshop")):
            try:
                check_characters(request, form=True)
            except InputError as error:
                return HttpResponseBadRequest(error.render(gettext), content_type="text/plain; charset=utf-8")
            return None
        if request.user.is_authenticated:
            raise PermissionDenied
        if "HX-Request" in request.headers:  # the whole page must go to sign in, not a fragment of it
            page = urlsplit(request.headers.get("HX-Current-URL", "/")).path
            return HttpResponse(status=401, headers={"HX-Redirect": redirect_to_login(page).url})
        return redirect_to_login(request.get_full_path())
