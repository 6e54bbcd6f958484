"""Checking again, in bulk, that those who were let in on a lasting connection may still be there."""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.sessions.models import Session
from django.utils import timezone

from twin.accounts.models import Token, User


@dataclass(frozen=True, slots=True)
class Admission:
    """The credentials that someone was let in on."""

    token_digest: str | None = None
    session_key: str | None = None
    user: tuple[int, str] | None = None  # id and password hash

    @classmethod
    def of(cls, caller: Token | User, session_key: str | None) -> "Admission":
        if isinstance(caller, Token):
            return cls(token_digest=caller.digest)
        return cls(session_key=session_key, user=(caller.pk, caller.password))


def lapsed(admissions: Collection[Admission]) -> set[Admission]:
    """Those whose token was revoked, who signed out or were disabled, or whose password changed. Three queries."""
    tokens = Token.objects.filter(revoked=None, digest__in={each.token_digest for each in admissions})
    sessions = Session.objects.filter(expire_date__gt=timezone.now(), pk__in={each.session_key for each in admissions})
    users = User.objects.filter(is_active=True, pk__in={each.user[0] for each in admissions if each.user})
    digests, keys = set(tokens.values_list("digest", flat=True)), set(sessions.values_list("pk", flat=True))
    passwords = set(users.values_list("pk", "password"))
    return {
        each
        for each in admissions
        if not (each.token_digest in digests or (each.session_key in keys and each.user in passwords))
    }
