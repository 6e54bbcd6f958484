"""The difference between two plans, as entries for the audit log."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop as noop

from twin.plan.workshop import Plan

# For each list of named things: the actions for one added, changed and removed.
ACTIONS = {
    "zones": (noop("Zone added"), noop("Zone changed"), noop("Zone removed")),
    "operations": (noop("Operation added"), noop("Operation changed"), noop("Operation removed")),
    "crowd_rules": (noop("Crowd rule added"), noop("Crowd rule changed"), noop("Crowd rule removed")),
    "cameras": (noop("Camera added"), noop("Camera changed"), noop("Camera removed")),
    "shifts": (noop("Shift added"), noop("Shift changed"), noop("Shift removed")),
    "lines": (noop("Line added"), noop("Line changed"), noop("Line removed")),
    "doors": (noop("Door added"), noop("Door changed"), noop("Door removed")),
    "machines": (noop("Machine added"), noop("Machine changed"), noop("Machine removed")),
    "workstations": (noop("Workstation added"), noop("Workstation changed"), noop("Workstation removed")),
}

Fields = dict[str, Any]


class Change(NamedTuple):
    action: str
    subject: str
    fields: dict[str, tuple[object, object]]


def plan_changes(old: Plan, new: Plan) -> Iterator[Change]:
    before, after = (plan.model_dump(mode="json", exclude={"walls"}) for plan in (old, new))
    if old.walls != new.walls:  # the versions keep the walls themselves, which can run to megabytes
        yield Change(noop("Walls changed"), new.name, {"walls": (len(old.walls), len(new.walls))})
    yield from _changes(
        noop("Alarm policy changed"), new.name, before.pop("alarm_policy"), after.pop("alarm_policy"), ""
    )
    yield from _changes(noop("Workshop changed"), new.name, before, after, prefix="")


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
