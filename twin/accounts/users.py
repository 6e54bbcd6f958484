"""Adding and changing users."""

from collections.abc import Mapping

from axes.utils import reset as lift_lockouts
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.db import transaction
from django.http import HttpRequest
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.accounts.models import User
from twin.accounts.roles import Role
from vision.errors import InputError

FIRST_ADMIN = "first-admin"


def first_admin_key() -> str | None:
    """The secret of the link that creates the first admin, while there is none."""
    return None if _has_admin() else signing.dumps("", salt=FIRST_ADMIN).replace(":", ".")


def opens_first_admin(key: str) -> bool:
    try:
        signing.loads(key.replace(".", ":"), salt=FIRST_ADMIN, max_age=settings.PASSWORD_RESET_TIMEOUT)
    except signing.BadSignature:
        return False
    return not _has_admin()


def _has_admin() -> bool:
    return User.objects.filter(role=Role.ADMIN).exists()


def password_key(user: User, actor: Actor) -> tuple[str, str]:
    """The two parts of a link that sets the user's password. Using it, or signing in, ends it."""
    record(actor, gettext_noop("Password link made"), user)
    return urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)


def note_new_password(user: User) -> None:
    lift_lockouts(username=_counted_name(user.username))
    record(user, gettext_noop("Password changed"), user)


@transaction.atomic
def create_user(username: str, role: Role, password: str | None, actor: Actor) -> User:
    """With no password, the user cannot sign in until a password link has been used."""
    user = User(username=User.normalize_username(username), role=role)
    user.set_password(password)
    user.save()
    record(actor, gettext_noop("User added"), user, {"role": (None, role)})
    return user


@transaction.atomic
def change_user(user: User, role: Role, is_active: bool, actor: Actor) -> None:
    admins = list(User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True).order_by("pk"))
    others = [admin for admin in admins if admin != user and admin.has_usable_password()]
    if user in admins and not others and (role != Role.ADMIN or not is_active):
        raise InputError("%(name)s is the only admin who can sign in. Add another admin first.", name=user.username)
    user.refresh_from_db()
    changes = {"role": (user.role, role), "is_active": (user.is_active, is_active)}
    if any(old != new for old, new in changes.values()):
        user.role, user.is_active = role, is_active
        user.save(update_fields=["role", "is_active"])
        record(actor, gettext_noop("User changed"), user, changes)


def attempted_username(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """The name that sign-in attempts are counted under: another spelling of it earns no more tries."""
    return _counted_name((credentials or {}).get("username") or request.POST.get("username", ""))


def _counted_name(name: str) -> str:
    return User.normalize_username(name).strip().upper().casefold().replace("\0", "")[:100]
