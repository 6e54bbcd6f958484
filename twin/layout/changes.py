"""The difference between two plans, as entries for the audit log."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

from twin.plan.workshop import Plan

# For each list of named things: the actions for one added, changed and removed.
ACTIONS = {
    "zones": (gettext_noop("Zone added"), gettext_noop("Zone changed"), gettext_noop("Zone removed")),
    "operations": (
        gettext_noop("Operation added"),
        gettext_noop("Operation changed"),
        gettext_noop("Operation removed"),
    ),
    "crowd_rules": (
        gettext_noop("Crowd rule added"),
        gettext_noop("Crowd rule changed"),
        gettext_noop("Crowd rule removed"),
    ),
    "cameras": (gettext_noop("Camera added"), gettext_noop("Camera changed"), gettext_noop("Camera removed")),
    "shifts": (gettext_noop("Shift added"), gettext_noop("Shift changed"), gettext_noop("Shift removed")),
    "lines": (gettext_noop("Line added"), gettext_noop("Line changed"), gettext_noop("Line removed")),
    "doors": (gettext_noop("Door added"), gettext_noop("Door changed"), gettext_noop("Door removed")),
    "machines": (gettext_noop("Machine added"), gettext_noop("Machine changed"), gettext_noop("Machine removed")),
    "workstations": (
        gettext_noop("Workstation added"),
        gettext_noop("Workstation changed"),
        gettext_noop("Workstation removed"),
    ),
}

Fields = dict[str, Any]


class Change(NamedTuple):
    action: str
    subject: str
    fields: dict[str, tuple[object, object]]


def plan_changes(old: Plan, new: Plan) -> Iterator[Change]:
    before, after = (plan.model_dump(mode="json", exclude={"walls"}) for plan in (old, new))
    if old.walls != new.walls:  # the versions keep the walls themselves, which can run to megabytes
        yield Change(gettext_noop("Walls changed"), new.name, {"walls": (len(old.walls), len(new.walls))})
    yield from _changes(
        gettext_noop("Alarm policy changed"), new.name, before.pop("alarm_policy"), after.pop("alarm_policy"), ""
    )
    yield from _changes(gettext_noop("Workshop changed"), new.name, before, after, prefix="")


def _changes(action: str, subject: str, old: Fields, new: Fields, prefix: str) -> Iterator[Change]:
    lists = [key for key in ACTIONS if isinstance((new or old).get(key), list)]
    fields = {
        key: (old.get(key), new.get(key))
        for key in new or old
        if key not in ("slug", *lists) and old.get(key) != new.get(key)
    }
    if not (old and new):  # of a thing added or removed, tell only what was set
        fields = {key: pair for key, pair in fields.items() if key != "name" and all(v is not False for v in pair)}
    if fields or not (old and new):
        yield Change(action, subject, fields)
    for key in lists:
        yield from _list_changes(key, old.get(key, []), new.get(key, []), prefix)


def _list_changes(key: str, old: list[Fields], new: list[Fields], prefix: str) -> Iterator[Change]:
    added, changed, removed = ACTIONS[key]
    before, after = ({item["slug"]: item for item in items} for items in (old, new))
    for slug, item in (before | after).items():
        action = added if slug not in before else changed if slug in after else removed
        subject = prefix + item["name"]
        yield from _changes(action, subject, before.get(slug, {}), after.get(slug, {}), prefix=f"{subject} / ")
