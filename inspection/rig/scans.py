"""A scan's changes of state. Each is one conditional UPDATE, so an abort is never overwritten by a finish."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from inspection.quality.scans import Tile, record_scan
from inspection.quality.stations import station_of
from inspection.rig.models import UNDER_WAY, Scan, State
from inspection.rig.seams import reconciled
from twin.outbox.models import stored_problem
from vision.errors import InputError


def hold(scans: QuerySet[Scan], why: InputError | None = None) -> int:
    return _change(scans, [State.RUNNING], State.HELD, why)


def hold_unattended(scans: QuerySet[Scan]) -> int:
    return hold(scans, InputError("The operator's panel was closed or lost."))


def resume(scans: QuerySet[Scan]) -> int:
    return _change(scans, [State.HELD], State.RUNNING)


def stop(scans: QuerySet[Scan], why: InputError) -> int:
    return _change(scans, UNDER_WAY, State.STOPPED, why)


def finish(scans: QuerySet[Scan]) -> int:
    return _change(scans, UNDER_WAY, State.FINISHED)


def stop_interrupted(scans: QuerySet[Scan]) -> int:
    """Even one that had all its pictures: its verdict would reach the diverter long after its plate."""
    why = InputError("The twin stopped during the scan.")
    return _change(scans.filter(recorded=False), [*UNDER_WAY, State.FINISHED], State.STOPPED, why)


def record(scan: Scan) -> None:
    """Make the quality record of a scan that has ended. Doing so twice is harmless."""
    tiles = reconciled([Tile.model_validate(stop.tile) for stop in scan.stops.all()])
    finished = scan.state == State.FINISHED and len(tiles) == scan.total
    row = Scan.objects.filter(pk=scan.pk)
    try:
        station = station_of(scan.rig.workshop, scan.rig.station)
        station.product = scan.product or station.product
        key = f"{scan.pk}-{scan.started.timestamp():.0f}"
        made = record_scan(station, key=key, part=scan.part, batch=scan.batch, tiles=tiles, finished=finished)
    except InputError as error:
        row.update(recorded=True, state=State.STOPPED, problem=stored_problem(error))
    else:
        row.update(recorded=True, record=made)


def _change(scans: QuerySet[Scan], before: Collection[State], after: State, why: InputError | None = None) -> int:
    return scans.filter(state__in=before).update(state=after, changed=timezone.now(), problem=stored_problem(why))
