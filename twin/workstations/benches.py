"""Setting a workstation up: its camera, and its procedure."""

import time
from typing import Annotated, Self

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext_noop
from pydantic import BaseModel, Field, StringConstraints, model_validator

from twin.accounts.audit import Actor, record
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.plan.shapes import Workstation
from twin.workstations.ledger import Ledger
from twin.workstations.models import WHOLE_PICTURE, Bench
from twin.workstations.procedures import ONE_LINE, Procedure, Step
from twin.workstations.reports import locked
from twin.workstations.status import UNKNOWN, clear_status, set_status
from vision.actions.segments import IDLE
from vision.edge.workstation_protocol import Share
from vision.errors import InputError

ENGINEERS = (Role.SAFETY, Role.QUALITY)  # either may set a workstation up and teach it
SMALLEST_REGION = 0.05
MOST_KEEP_DAYS = 3650
AUDITED = {
    "camera": gettext_noop("camera"),
    "region": gettext_noop("region"),
    "hands": gettext_noop("hand joints"),
    "part_prefix": gettext_noop("part numbers"),
    "keep_days": gettext_noop("days to keep cycles"),
}


class SetUp(BaseModel, extra="forbid", from_attributes=True):
    camera: str = Field("", max_length=50, description="A camera's slug. Blank: the workstation is not watched.")
    region: tuple[Share, Share, Share, Share] = Field(
        WHOLE_PICTURE, description="x1, y1, x2, y2; shares of the picture."
    )
    hands: bool = Field(False, description="Whether the next action recogniser is trained with hand joints.")
    part_prefix: Annotated[str, StringConstraints(strip_whitespace=True, max_length=50, pattern=ONE_LINE)] = Field(
        "", description="Parts whose id nobody gives are numbered after this. Blank: they have no id."
    )
    keep_days: int = Field(365, ge=1, le=MOST_KEEP_DAYS, description="Of cycles and deviations.")

    @model_validator(mode="after")
    def _region_has_room(self) -> Self:
        left, top, right, bottom = self.region
        if min(right - left, bottom - top) < SMALLEST_REGION:
            raise InputError("The region is too small. Draw it round the person and the bench.")
        return self


def work_stations(workshop: Workshop) -> list[Workstation]:
    return [station for station in workshop.plan.workstations if station.kind == "work"]


def is_workstation(workshop: Workshop, slug: str) -> bool:
    station = workshop.plan.workstation(slug)
    return station is not None and station.kind == "work"


def bench_or_404(workshop: Workshop, slug: str) -> Bench:
    """Its row is made when it is first asked for."""
    if not is_workstation(workshop, slug):
        raise Http404
    return workshop.benches.get_or_create(slug=slug)[0]


@transaction.atomic
def set_up(bench: Bench, wanted: SetUp, actor: Actor) -> Bench:
    if wanted.camera and bench.workshop.plan.camera(wanted.camera) is None:
        raise InputError("The workshop has no camera %(camera)s.", camera=wanted.camera)
    ledger = Ledger(bench := locked(bench))
    old, new = SetUp.model_validate(bench).model_dump(mode="json"), wanted.model_dump(mode="json")
    if old == new:
        return bench
    if (old["camera"], old["region"]) != (new["camera"], new["region"]):
        ledger.stop(time.time())
        bench.report = {}
        if wanted.camera:
            set_status(bench.workshop, bench.slug, UNKNOWN, 0)
        else:
            clear_status(bench.workshop, bench.slug)
    for field, value in new.items():
        setattr(bench, field, value)
    ledger.save()
    changes = {label: (old[field], new[field]) for field, label in AUDITED.items()}
    record(actor, gettext_noop("Workstation set up"), bench.name, changes, bench.workshop)
    return bench


@transaction.atomic
def set_procedure(bench: Bench, procedure: Procedure, actor: Actor) -> Bench:
    """A cycle in progress ends as not fully seen."""
    if IDLE in procedure.forbidden or procedure.places_of(IDLE):
        raise InputError("“%(action)s” means doing nothing, so it can be neither a step nor forbidden.", action=IDLE)
    ledger = Ledger(bench := locked(bench))
    if (old := bench.procedure) != procedure:
        ledger.checker.stop()
        bench.rules = procedure.model_dump(mode="json")
        ledger.save()
        changes = {
            gettext_noop("steps"): tuple(" → ".join(map(_in_short, each.steps)) for each in (old, procedure)),
            gettext_noop("forbidden actions"): tuple(", ".join(each.forbidden) for each in (old, procedure)),
            gettext_noop("recogniser"): (old.follows, procedure.follows),
            gettext_noop("longest pause"): (old.longest_pause_s, procedure.longest_pause_s),
        }
        pairs = {field: (before, after) for field, (before, after) in changes.items()}
        record(actor, gettext_noop("Procedure changed"), bench.name, pairs, bench.workshop)
    return bench


def _in_short(step: Step) -> str:
    """Such as ``tighten? ×2–4 1–5s``."""
    times = f" ×{step.least_times}–{step.most_times}" if step.repeats else ""
    bounds = "–".join(f"{bound:g}" if bound else "" for bound in (step.least_s, step.most_s))
    return step.action + "?" * step.optional + times + (f" {bounds}s" if bounds != "–" else "")
