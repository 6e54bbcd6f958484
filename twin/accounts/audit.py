"""The audit log."""

from collections.abc import Mapping
from typing import Protocol, TypeAlias

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext_noop

from twin.accounts.models import AuditEntry, Token

Actor: TypeAlias = AbstractBaseUser | AnonymousUser | Token | str | None  # whatever `request.user` is, or a name

COMMAND_LINE = gettext_noop("command line")
SYSTEM = gettext_noop("the system")


class HasSlug(Protocol):
    @property
    def slug(self) -> str: ...


def actor_name(actor: Actor) -> str:
    return SYSTEM if actor is None else str(actor)


def record(
    actor: Actor,
    action: str,
    subject: object,
    changes: Mapping[str, tuple[object, object]] | None = None,
    workshop: HasSlug | None = None,
) -> AuditEntry:
    """Add an entry, leaving out fields that did not change. Never pass a secret.

    ``action`` and the fields' names are stored untranslated and translated when shown: mark them with gettext_noop.
    """
    return AuditEntry.objects.create(
        actor=actor_name(actor)[:150],
        action=action,
        subject=str(subject)[:250],
        workshop=workshop.slug if workshop else "",
        changes={field: [old, new] for field, (old, new) in (changes or {}).items() if old != new},
    )
