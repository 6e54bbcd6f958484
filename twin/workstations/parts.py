"""Which part a workstation is working on, and which cycles made a part."""

from django.db import transaction
from django.db.models import QuerySet

from twin.layout.models import Workshop
from twin.workstations.benches import bench_or_404, is_workstation
from twin.workstations.ledger import Ledger
from twin.workstations.models import NAME_LENGTH, Cycle
from twin.workstations.reports import locked
from vision.errors import InputError


@transaction.atomic
def set_part(workshop: Workshop, station: str, part: str) -> None:
    """The id goes to the cycle in progress if that has none, and otherwise to the next. A blank one is withdrawn."""
    if not is_workstation(workshop, station):
        raise InputError("There is no workstation “%(station)s”.", station=station[:NAME_LENGTH])
    if len(part := part.strip()) > NAME_LENGTH or not part.isprintable():
        raise InputError("A part's id must be one line of at most %(limit)s characters.", limit=NAME_LENGTH)
    ledger = Ledger(bench := locked(bench_or_404(workshop, station)))
    cycle = ledger.cycle
    if cycle and ledger.checker.mid_cycle and cycle.part in ("", part):
        cycle.part, part = part, ""
        cycle.save(update_fields=["part"])
    bench.part = part
    bench.save(update_fields=["part"])


def cycles_of_part(workshop: Workshop, part: str) -> QuerySet[Cycle]:
    """Oldest first: a part may pass several workstations, or come back for rework."""
    cycles = Cycle.objects.filter(bench__workshop=workshop, part=part.strip()).exclude(part="")
    return cycles.select_related("bench__workshop").order_by("start")


def finished_parts(workshop: Workshop, since: float) -> list[str]:
    """The ids of the parts whose cycles ended after this time, in that order."""
    cycles = Cycle.objects.filter(bench__workshop=workshop, end__gt=since).exclude(part="")
    return list(cycles.order_by("end").values_list("part", flat=True))
