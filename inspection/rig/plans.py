"""What people do to scan plans."""

from django.db import transaction
from django.utils.translation import gettext_noop

from inspection.rig.checks import check_layout
from inspection.rig.models import ScanPlan
from inspection.rig.paths import Layout, Position
from twin.accounts.audit import Actor, record
from vision.errors import InputError

DESCRIBED = {
    "plate_mm": gettext_noop("plate size"),
    "view_mm": gettext_noop("field of view"),
    "origin_mm": gettext_noop("plate corner"),
    "overlap": gettext_noop("overlap"),
    "feed": gettext_noop("feed"),
    "stops": gettext_noop("stops"),
}


@transaction.atomic
def save_plan(plan: ScanPlan, layout: Layout, actor: Actor) -> ScanPlan:
    check_layout(plan.rig, layout)
    before = _described(plan.layout) if plan.pk else {}
    plan.geometry = layout.model_dump(mode="json")
    plan.save()
    changes = {name: (before.get(name), value) for name, value in _described(layout).items()}
    record(actor, gettext_noop("Scan plan saved"), plan, changes, plan.rig.workshop)
    return plan


@transaction.atomic
def delete_plan(plan: ScanPlan, actor: Actor) -> None:
    record(actor, gettext_noop("Scan plan deleted"), plan, workshop=plan.rig.workshop)
    plan.delete()


def teach(plan: ScanPlan, position: Position, actor: Actor) -> None:
    """A taught plan gains a stop; a grid has its plate's corner put here."""
    layout = plan.layout
    if layout.kind == "taught" and position in layout.taught:
        raise InputError("This position is in the plan already.")
    change = {"taught": (*layout.taught, position)} if layout.kind == "taught" else {"origin_mm": position}
    save_plan(plan, Layout.model_validate(plan.geometry | change), actor)


def _described(layout: Layout) -> dict[str, object]:
    values = layout.model_dump(mode="json") | {"stops": len(layout.stops)}
    return {words: values[name] for name, words in DESCRIBED.items()}
