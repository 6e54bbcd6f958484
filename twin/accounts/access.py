"""Declaring who may open a page. ``AccessMiddleware`` enforces it, and refuses a page that declares nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from django.http import HttpRequest, HttpResponseBase
from django.utils.functional import SimpleLazyObject

from twin.accounts.callers import may
from twin.accounts.roles import PEOPLE, Needed, Role

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

READING = ("GET", "HEAD", "OPTIONS")


@dataclass(frozen=True)
class Access:
    read_role: Needed = None
    write_role: Needed = None
    public: bool = False

    def admits(self, caller: object, method: str | None, workshop: str | None) -> bool:
        writing = method not in READING
        needed = self.write_role if writing else self.read_role
        return self.public or may(caller, needed, workshop=workshop, writing=writing)


def requires(role: Needed, *, write: Needed = None) -> Callable[[View], View]:
    """The page needs this role; posting to it needs ``write``, where that is given.

    A viewers' page takes no post unless it says from whom, so that a forgotten ``write`` cannot let viewers write.
    """
    return lambda view: declare(view, Access(role, write or (None if role == Role.VIEWER else role)))


def public(view: View) -> View:
    return declare(view, Access(public=True))


def declare(view: View, access: Access) -> View:
    @wraps(view)
    def declared(*args: Any, **kwargs: Any) -> HttpResponseBase:
        return view(*args, **kwargs)

    vars(declared)["access"] = access
    return cast(View, declared)


def abilities(request: HttpRequest) -> dict[str, object]:
    """For templates: ``can.safety``, ``can.admin`` and so on. All are false on a wall display."""
    user = getattr(request, "user", None)
    return {"can": SimpleLazyObject(lambda: {role.value: may(user, role) for role in PEOPLE})}
