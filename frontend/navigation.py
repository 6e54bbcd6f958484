"""The pages in the bar, and who is shown each."""

from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from twin.accounts.callers import may
from twin.accounts.roles import Needed, Role


class Link(NamedTuple):
    url: str
    label: str | Promise
    icon: str


@dataclass(frozen=True)
class Entry:
    name: str
    label: Promise
    icon: str
    role: Needed = Role.VIEWER
    of_workshop: bool = True


WATCHING = (
    Entry("map", _("Live map"), "map"),
    Entry("camera_wall", _("Camera wall"), "grid"),
    Entry("alarms", _("Alarms"), "bell"),
    Entry("replay", _("Replay"), "history"),
    Entry("reports", _("Reports"), "chart"),
    Entry("muster", _("Muster"), "flag"),
)
PRODUCTION = (
    Entry("workstations", _("Workstations"), "workstation"),
    Entry("quality_board", _("Quality"), "inspection"),
    Entry("rigs", _("Scanning rigs"), "target"),
)
LEARNING = (
    Entry("review_queue", _("Review queue"), "inbox", (Role.SAFETY, Role.QUALITY)),
    Entry("samples", _("Samples"), "image", (Role.SAFETY, Role.QUALITY)),
    Entry("training_runs", _("Training"), "flask"),
    Entry("models", _("Models"), "layers"),
    Entry("drift", _("Drift"), "chart"),
    Entry("detector", _("Person detector"), "person"),
)
SETTING_UP = (
    Entry("setup", _("Set-up guide"), "list", Role.SAFETY),
    Entry("editor", _("Floor plan and zones"), "plan", Role.SAFETY),
    Entry("cameras", _("Cameras"), "camera"),
    Entry("coverage", _("Coverage"), "eye"),
    Entry("limits", _("Limits"), "sliders"),
    Entry("shifts", _("Shifts"), "calendar"),
    Entry("receivers", _("Notifications"), "send", Role.SAFETY, of_workshop=False),
    Entry("equipment", _("Line equipment"), "machine", Role.SAFETY),
    Entry("displays", _("Wall displays"), "monitor", Role.SAFETY),
    Entry("storage", _("Storage"), "database", Role.SAFETY),
)
ADMINISTERING = (
    Entry("users", _("Users"), "people", Role.ADMIN, of_workshop=False),
    Entry("tokens", _("Tokens"), "key", Role.ADMIN, of_workshop=False),
    Entry("system", _("System"), "database", Role.ADMIN, of_workshop=False),
    Entry("archive", _("Picture archive"), "image", Role.ADMIN, of_workshop=False),
    Entry("audit", _("Audit log"), "list", Role.SAFETY, of_workshop=False),
)
ACCOUNT = (
    Entry("password", _("Change password"), "lock", of_workshop=False),
    Entry("api_docs", _("API reference"), "code", of_workshop=False),
)
ADDITIONS = (Entry("new_workshop", _("Add a workshop"), "plus", Role.SAFETY, of_workshop=False),)
MENUS = (
    (_("Production"), "workstation", PRODUCTION),
    (_("Learning"), "flask", LEARNING),
    (_("Set-up"), "settings", SETTING_UP),
    (pgettext_lazy("menu", "Admin"), "shield", ADMINISTERING),
)


def links(entries: tuple[Entry, ...], caller: object, workshop: str | None) -> list[Link]:
    """Those of the entries that the caller may open."""
    return [
        Link(reverse(entry.name, args=[workshop] if entry.of_workshop else None), entry.label, entry.icon)
        for entry in entries
        if may(caller, entry.role) and (workshop or not entry.of_workshop)
    ]
