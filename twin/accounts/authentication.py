"""Tokens and roles, as the REST framework wants them."""

from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from twin.accounts.access import Access
from twin.accounts.callers import bearer_secret
from twin.accounts.models import Token
from twin.accounts.tokens import find_token

if TYPE_CHECKING:
    from rest_framework.views import APIView  # which imports this module, through the settings


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Token] | None:
        secret = bearer_secret(request)
        if secret is None:
            return None
        token = find_token(secret)
        if token is None:
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        return token, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasRole(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        access = Access(getattr(view, "read_role", None), getattr(view, "write_role", None))
        return access.admits(request.user, request.method, view.kwargs.get("workshop"))
