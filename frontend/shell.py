"""What the frame round every page shows. Each part is worked out only if the page's template asks for it."""

from functools import cached_property
from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import Promise

from frontend import navigation
from frontend.navigation import Entry, Link
from twin.accounts.callers import may
from twin.accounts.models import User
from twin.accounts.roles import Role
from twin.layout.models import Workshop

THEME_COOKIE = "theme"
WORKSHOP_COOKIE = "workshop"  # the last one visited; the browser sets both


class Menu(NamedTuple):
    label: Promise
    icon: str
    links: list[Link]


class Shell:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.caller = getattr(request, "user", None)

    @property
    def theme(self) -> str:
        theme = self.request.COOKIES.get(THEME_COOKIE, "")
        return theme if theme in ("light", "dark") else ""

    @property
    def time_zone(self) -> str:
        return timezone.get_current_timezone_name()

    @property
    def signed_in(self) -> bool:
        return isinstance(self.caller, User)

    @cached_property
    def visible_workshops(self) -> list[Workshop]:
        if not getattr(self.caller, "is_authenticated", False):
            return []
        return [each for each in Workshop.objects.all() if may(self.caller, Role.VIEWER, workshop=each.slug)]

    @cached_property
    def workshop(self) -> Workshop | None:
        """The one in the address, or else the last one visited, or else the oldest."""
        match = self.request.resolver_match
        slug = (match and match.kwargs.get("workshop")) or self.request.COOKIES.get(WORKSHOP_COOKIE)
        return min(self.visible_workshops, key=lambda each: (each.slug != slug, each.pk), default=None)

    @property
    def simulated(self) -> bool:
        return self.workshop is not None and self.workshop.plan.simulated

    @property
    def recording(self) -> bool:
        return self.workshop is not None and any(camera.recording for camera in self.workshop.plan.cameras)

    @property
    def workshops(self) -> list[Link]:
        return [Link(reverse("map", args=[each.slug]), each.name, "machine") for each in self.visible_workshops]

    @cached_property
    def links(self) -> list[Link]:
        return self._links(navigation.WATCHING)

    @cached_property
    def menus(self) -> list[Menu]:
        menus = [Menu(label, icon, self._links(entries)) for label, icon, entries in navigation.MENUS]
        return [menu for menu in menus if menu.links]

    @property
    def account(self) -> list[Link]:
        return self._links(navigation.ACCOUNT)

    @property
    def additions(self) -> list[Link]:
        return self._links(navigation.ADDITIONS)

    @cached_property
    def current(self) -> str:
        """The address of the entry that this page belongs under."""
        entries = [*self.links, *(link for menu in self.menus for link in menu.links)]
        return max((link.url for link in entries if self.request.path.startswith(link.url)), key=len, default="")

    def _links(self, entries: tuple[Entry, ...]) -> list[Link]:
        return navigation.links(entries, self.caller, self.workshop.slug if self.workshop else None)
