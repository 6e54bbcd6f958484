"""Changing the limits, operations, crowd rules and calendar in a workshop's plan.

Fields come as they would in a workshop file, and are checked as that file is.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from twin.accounts.audit import Actor
from twin.layout.models import Workshop
from twin.layout.plans import edit_plan
from twin.plan.files import parse_plan
from twin.plan.limits import Zone, ZoneLimits
from twin.plan.shapes import Named
from twin.plan.workshop import Plan
from vision.errors import InputError

Document: TypeAlias = dict[str, Any]
Fields: TypeAlias = Mapping[str, Any]
Part: TypeAlias = Literal["operations", "crowd_rules", "shifts"]


def zone_or_404(plan: Plan, slug: str) -> Zone:
    if zone := plan.zone(slug):
        return zone
    raise Http404(_("There is no such zone."))


def items_of(plan: Plan, part: Part, zone: str | None = None) -> tuple[Named, ...]:
    items: tuple[Named, ...] = getattr(plan if zone is None else zone_or_404(plan, zone), part)
    return items


def item_or_404(plan: Plan, part: Part, slug: str, zone: str | None = None) -> Named:
    for item in items_of(plan, part, zone):
        if item.slug == slug:
            return item
    raise Http404(_("This no longer exists."))


def set_limits(workshop: Workshop, zone: str, fields: Fields, actor: Actor) -> Zone:
    """Limits that are not named stay as they are."""
    if strays := fields.keys() - ZoneLimits.model_fields.keys():
        known = ", ".join(ZoneLimits.model_fields)
        raise InputError("“%(key)s” is not one of a zone's limits: %(known)s.", key=min(strays)[:50], known=known)
    return zone_or_404(_edit(workshop, lambda plan: _find(plan["zones"], zone).update(fields), actor), zone)


def put_item(workshop: Workshop, part: Part, slug: str, fields: Fields, actor: Actor, zone: str | None = None) -> None:
    """Add or replace a crowd rule, a shift, or one of a zone's operations."""

    def change(plan: Document) -> None:
        owner = plan if zone is None else _find(plan["zones"], zone)
        owner[part] = list(({item["slug"]: item for item in owner[part]} | {slug: {**fields, "slug": slug}}).values())

    _edit(workshop, change, actor)


@transaction.atomic
def remove_item(workshop: Workshop, part: Part, slug: str, actor: Actor, zone: str | None = None) -> None:
    """A removed operation is no longer selected by shifts or people. A machine that still names it is stale."""

    def change(plan: Document) -> None:
        items = (plan if zone is None else _find(plan["zones"], zone))[part]
        items.remove(_find(items, slug))
        for shift in plan["shifts"]:
            if shift["operations"].get(zone) == slug:
                del shift["operations"][zone]

    _edit(workshop, change, actor)
    if zone is not None:
        workshop.switches.filter(zone=zone, operation=slug, sender="").delete()


def set_holidays(workshop: Workshop, change: Callable[[list[str]], object], actor: Actor) -> Plan:
    """``change`` takes the holidays as ISO dates and returns the new ones."""

    def changed(plan: Plan) -> Plan:
        document = plan.model_dump(mode="json")
        plan = parse_plan(document | {"holidays": change(document["holidays"])})
        return plan.model_copy(update={"holidays": tuple(sorted(set(plan.holidays)))})

    return edit_plan(workshop, changed, actor)


def set_policy(workshop: Workshop, fields: Fields, actor: Actor) -> Plan:
    return _edit(workshop, lambda plan: plan["alarm_policy"].update(fields), actor)


def _edit(workshop: Workshop, change: Callable[[Document], None], actor: Actor) -> Plan:
    def changed(plan: Plan) -> Plan:
        document = plan.model_dump(mode="json")
        change(document)
        return parse_plan(document)

    return edit_plan(workshop, changed, actor)


def _find(items: list[Document], slug: str) -> Document:
    for item in items:
        if item["slug"] == slug:
            return item
    raise Http404(_("This no longer exists."))
