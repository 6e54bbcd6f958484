"""Adding and changing users."""

from collections.abc import Mapping

from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.accounts.models import User
from twin.accounts.roles import Role
from vision.errors import InputError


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
    name = (credentials or {}).get("username") or request.POST.get("username", "")
    return User.normalize_username(name).strip().upper().casefold().replace("\0", "")[:100]
