"""Making, finding and revoking tokens."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError, transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, HasSlug, record
from twin.accounts.models import Token
from twin.accounts.roles import Role

NOTE_USE_EVERY = timedelta(minutes=1)


def digest(secret: str) -> str:
    """A fast hash is enough: secrets are random and too long to guess."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_secret() -> str:
    return f"twin_{secrets.token_urlsafe(32)}"  # the prefix keeps a leading "-" from reading as an option


@transaction.atomic
def create_token(name: str, role: Role, actor: Actor) -> tuple[Token, str]:
    """The token and its secret, which cannot be read again."""
    secret = new_secret()
    token = Token.objects.create(name=name, role=role, digest=digest(secret))
    record(actor, gettext_noop("Token created"), token, {"role": (None, role)})
    return token, secret


@transaction.atomic
def create_display_token(name: str, workshop: HasSlug, actor: Actor) -> tuple[Token, str]:
    """A token that may only read, and only this workshop."""
    secret = new_secret()
    token = Token.objects.create(name=name, role=Role.VIEWER, digest=digest(secret), workshop=workshop.slug)
    record(actor, gettext_noop("Display link created"), token, workshop=workshop)
    return token, secret


def set_built_in_token(secret: str) -> None:
    """Admit the edge that `serve` runs, whose secret lasts for one run."""
    Token.objects.update_or_create(
        built_in=True, defaults={"name": "serve", "role": Role.EDGE, "digest": digest(secret), "revoked": None}
    )


@transaction.atomic
def revoke_token(token: Token, actor: Actor) -> None:
    if Token.objects.filter(pk=token.pk, revoked=None).update(revoked=timezone.now()):
        record(actor, gettext_noop("Display link revoked") if token.workshop else gettext_noop("Token revoked"), token)
    token.refresh_from_db()


def find_token(secret: str) -> Token | None:
    """The working token with this secret."""
    token = Token.objects.filter(digest=digest(secret), revoked=None).first()
    now = timezone.now()
    if token and (token.last_used is None or now - token.last_used > NOTE_USE_EVERY):
        token.last_used = now
        with suppress(OperationalError):  # on a full disk the edges must still be heard
            token.save(update_fields=["last_used"])
    return token
