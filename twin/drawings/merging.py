"""Saving a drawing on top of whatever others have saved since it was opened.

Only what differs from the version that the editor started from is applied, field by field.
"""

from collections import Counter
from typing import Any, Literal, NamedTuple, TypeAlias

from twin.plan.files import parse_plan
from twin.plan.shapes import Wall, unused_slug
from twin.plan.workshop import Plan
from vision.errors import InputError

NAMED_PARTS = ("zones", "machines", "doors", "workstations", "lines")
SINGLE_PARTS = ("floor", "backdrop", "hall_model")
PARTS = (*SINGLE_PARTS, "walls", *NAMED_PARTS)

Side: TypeAlias = Literal["mine", "theirs"]
Walls: TypeAlias = tuple[Wall, ...]
Item: TypeAlias = dict[str, Any]


class Conflict(NamedTuple):
    part: str
    name: str = ""
    field: str = ""  # empty when one side removed what the other changed
    mine: Any = None
    theirs: Any = None


def drawn_on(base: Plan, drawing: dict[str, Any]) -> Plan:
    """A part or field that the drawing leaves out stays as it is."""
    if unknown := drawing.keys() - set(PARTS):
        raise InputError("“%(key)s” is not part of a drawing.", key=min(unknown)[:50])
    before = _document(base)
    return parse_plan(before | _completed(drawing, before) | {"shifts": ()})


def merge(base: Plan, drawn: Plan, newest: Plan, prefer: Side) -> tuple[Plan, list[Conflict]]:
    before, mine, theirs = map(_document, (base, drawn, newest))
    merger = _Merger(prefer)
    merged = theirs | {part: merger.pick(before[part], mine[part], theirs[part], part) for part in SINGLE_PARTS}
    merged |= {part: merger.named(part, before[part], mine[part], theirs[part]) for part in NAMED_PARTS}
    merged["walls"] = merger.walls(base.walls, drawn.walls, newest.walls)
    zones = {zone["slug"] for zone in merged["zones"]}
    for shift in merged["shifts"]:
        shift["operations"] = {zone: chosen for zone, chosen in shift["operations"].items() if zone in zones}
    return parse_plan(merged), merger.conflicts


def _document(plan: Plan) -> dict[str, Any]:
    """Walls stay objects, which are not validated again: there may be tens of thousands."""
    return plan.model_dump(exclude={"walls"}) | {"walls": plan.walls}


def _completed(drawing: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    completed = dict(drawing)
    for part in NAMED_PARTS:
        known = {item["slug"]: item for item in before[part]}
        if isinstance(items := drawing.get(part), list):
            completed[part] = [
                known.get(str(item.get("slug")), {}) | item if isinstance(item, dict) else item for item in items
            ]
    return completed


class _Merger:
    def __init__(self, prefer: Side) -> None:
        self.prefer = prefer
        self.conflicts: list[Conflict] = []

    def pick(self, before: Any, mine: Any, theirs: Any, part: str, name: str = "", field: str = "") -> Any:
        if mine in (before, theirs):
            return theirs
        if theirs == before:
            return mine
        told = [value if isinstance(value, str | int | float) else None for value in (mine, theirs)]
        self.conflicts.append(Conflict(part, name, field, *told))
        return mine if self.prefer == "mine" else theirs

    def named(self, part: str, *versions: tuple[Item, ...]) -> list[Item]:
        before, mine, theirs = ({item["slug"]: item for item in items} for items in versions)
        merged: list[Item | None] = []
        taken = {*before, *mine, *theirs}
        for slug in theirs | mine:
            old, own, other = before.get(slug), mine.get(slug), theirs.get(slug)
            name = (other or own or {})["name"]
            if old and own and other:
                merged.append({key: self.pick(old[key], own[key], other[key], part, name, key) for key in old})
            elif own and other and own != other:  # two new things that happen to share a slug
                taken.add(fresh := unused_slug(slug, taken))
                merged += [other, own | {"slug": fresh}]
            else:
                merged.append(self.pick(old, own, other, part, name))
        return [item for item in merged if item]

    def walls(self, before: Walls, mine: Walls, theirs: Walls) -> Walls:
        """A wall has no name, so to change one is to remove it and add another."""
        if theirs is before:
            return mine
        if mine in (before, theirs):
            return theirs
        old, own, other = Counter(before), Counter(mine), Counter(theirs)
        added, removed, their_added = own - old, old - own, other - old
        if removed & (old - other) and (added or their_added):
            self.conflicts.append(Conflict("walls"))
            return mine if self.prefer == "mine" else theirs
        return tuple(((other - removed) + (added - their_added)).elements())
