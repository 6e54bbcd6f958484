"""Taking in an edge's reports on a workstation."""

from django.db import transaction

from twin.snapshots import StationSnapshot
from twin.workstations.ledger import Ledger
from twin.workstations.models import Bench, Span
from twin.workstations.status import UNKNOWN, set_status
from vision.actions.segments import IDLE
from vision.edge.workstation_protocol import Event, Report

SILENT_S = 3.0
CHECK_EVERY_S = 0.5  # while someone watches, the reports in between only move the skeleton
REMEMBERED_EVENTS = 20
OLDEST_S = 3600.0


def take_report(bench: Bench, report: Report, now: float, offset_s: float = 0.0) -> None:
    """``offset_s`` puts the edge's times on the server's clock."""

    def ours(theirs: float) -> float:
        return min(max(theirs + offset_s, now - OLDEST_S), now)

    time, newest = ours(report.time), report.model_dump(mode="json", exclude={"events"})
    if not report.events and report.status == bench.report.get("status") and 0 <= time - bench.checked < CHECK_EVERY_S:
        Bench.objects.filter(pk=bench.pk).update(report=newest, heard=now)
        return
    with transaction.atomic():
        ledger = Ledger(locked(bench))
        if not ledger.bench.report or abs(now - ledger.bench.heard) > SILENT_S:
            ledger.lose_sight(ledger.bench.checked, now)  # events may have been lost
            ledger.bench.checked = min(ledger.bench.checked, time)
        for event in _unheard(ledger.bench, report.events):
            _take_event(ledger, event, ours(event.time), ours(event.announced))
        if report.status == "ok":
            ledger.see(time)
            ledger.go_on(report.action or IDLE, time, report.confidence or 0)
            empty = _is_empty(report) and not ledger.doing()
            ledger.checker.see_bench(time, empty=empty, tells_presence=report.view is not None)
        else:
            ledger.lose_sight(ledger.bench.checked, now)
        ledger.reach(time)
        ledger.bench.report, ledger.bench.heard = newest, now
        ledger.save()
        set_status(bench.workshop, bench.slug, _shown(ledger, report), SILENT_S, now)


def notice_silences(now: float) -> None:
    """So that a robot hears that a gesture is over, even when the edge that reported it has died."""
    silent = Bench.objects.filter(heard__lt=now - SILENT_S, pk__in=Span.objects.filter(open=True).values("bench"))
    for bench in silent.select_related("workshop"):
        with transaction.atomic():
            ledger = Ledger(locked(bench))
            if ledger.bench.heard == bench.heard:
                ledger.lose_sight(ledger.bench.checked, now)
                ledger.save()


def locked(bench: Bench) -> Bench:
    """As it is now; until the transaction ends, nobody else changes it."""
    return bench.workshop.benches.select_for_update(no_key=True).get(pk=bench.pk)


def _unheard(bench: Bench, events: list[Event]) -> list[Event]:
    """An edge that got no answer sends the same events again, followed by newer ones."""
    heard = max((place + 1 for place, event in enumerate(events) if event.id in bench.last_events), default=0)
    bench.last_events = [*bench.last_events, *(event.id for event in events[heard:])][-REMEMBERED_EVENTS:]
    return events[heard:]


def _take_event(ledger: Ledger, event: Event, time: float, known: float) -> None:
    kind, _, phase = event.kind.partition(".")
    if event.kind == "blind.ended":  # also a job's first word, when the one before it may have been killed
        ledger.lose_sight(min(ledger.bench.checked, time), known)
        ledger.see(time)
    elif kind == "blind" or event.cut_short:
        ledger.lose_sight(time, known)
    elif phase == "started":
        ledger.begin(kind, event.name, time, known, event.confidence)
    else:
        ledger.end(kind, event.name, time, known, event.confidence)


def _is_empty(report: Report) -> bool:
    return report.view == "nobody" and not report.joints


def _shown(ledger: Ledger, report: Report) -> StationSnapshot:
    if report.status != "ok":
        return UNKNOWN
    if not ledger.taught:
        return StationSnapshot(state="unknown", text="", note="untaught")
    shown = StationSnapshot(state="ok", text=", ".join(ledger.doing()))
    if not shown["text"]:
        shown["note"] = "nobody" if _is_empty(report) else "idle"
    if work := ledger.checker.standing.work:
        shown["progress"] = (work.place + 1, len(work.tallies))
    return shown
