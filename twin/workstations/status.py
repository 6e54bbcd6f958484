"""Each station's badge on the map. It is a row, so any process may write it; one that goes stale is unknown."""

import time

from twin.alarms.models import STEP_KINDS
from twin.engine import Tick
from twin.layout.models import Workshop
from twin.plan.workshop import Plan
from twin.snapshots import StationSnapshot
from twin.workstations.models import StationStatus

UNKNOWN = StationSnapshot(state="unknown", text="", note="unseen")


def set_status(
    workshop: Workshop, station: str, shown: StationSnapshot, for_s: float, now: float | None = None
) -> None:
    fields = {"shown": shown, "good_until": (time.time() if now is None else now) + for_s}
    if not workshop.station_statuses.filter(station=station).update(**fields):
        StationStatus.objects.update_or_create(workshop=workshop, station=station, defaults=fields)


def clear_status(workshop: Workshop, station: str) -> None:
    """For a station that is no longer watched at all."""
    workshop.station_statuses.filter(station=station).delete()


def statuses(workshop: Workshop, now: float) -> dict[str, StationSnapshot]:
    slugs = {station.slug for station in workshop.plan.workstations}
    rows = workshop.station_statuses.values_list("station", "shown", "good_until") if slugs else ()
    return {slug: shown if now <= good_until else UNKNOWN for slug, shown, good_until in rows if slug in slugs}


class StatusListener:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop

    def tick(self, plan: Plan, tick: Tick) -> None:
        if shown := statuses(self._workshop, tick.time):
            for alarm in tick.snapshot.get("alarms", []):
                if alarm["kind"] in STEP_KINDS and alarm["subject"] in shown:
                    shown[alarm["subject"]] = {**shown[alarm["subject"]], "state": "over"}
            tick.snapshot["stations"] = shown
