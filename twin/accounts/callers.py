"""Who is asking: a bearer token, a signed-in user or a wall display, in that order."""

from typing import TypeAlias

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponseBase

from twin.accounts.models import Token, User
from twin.accounts.roles import Needed, allows
from twin.accounts.tokens import find_token

Caller: TypeAlias = User | Token | AnonymousUser

DISPLAY_COOKIE = "twin_display"
DISPLAY_COOKIE_AGE_S = 400 * 24 * 3600  # the most that browsers keep


def bearer_secret(request: HttpRequest) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def identify(request: HttpRequest) -> Caller:
    if (secret := bearer_secret(request)) is not None:
        return find_token(secret) or AnonymousUser()
    user = get_user(request)
    if isinstance(user, User):
        return user
    return find_display(request.COOKIES.get(DISPLAY_COOKIE, "")) or AnonymousUser()


def find_display(secret: str) -> Token | None:
    token = find_token(secret) if secret else None
    return token if token and token.workshop else None


def remember_display(response: HttpResponseBase, secret: str) -> None:
    """Make this browser a wall display, on pages, the API and the socket, until the token is revoked."""
    response.set_cookie(
        DISPLAY_COOKIE,
        secret,
        max_age=DISPLAY_COOKIE_AGE_S,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def may(caller: object, needed: Needed, *, workshop: str | None = None, writing: bool = False) -> bool:
    """Whether the caller holds a needed role. A wall display holds its role only to read its own workshop."""
    if isinstance(caller, Token) and caller.workshop and (writing or caller.workshop != workshop):
        return False
    return isinstance(caller, User | Token) and allows(caller.role, needed)
