"""A made-up past for the demo. A few distinct hours are dealt over the week, by shift, so that it takes seconds."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from django.utils.translation import gettext

from simulator.feeds import WORKERS
from simulator.world import SHORTEST_LOOP_S, World
from twin.alarms.episodes import Fault
from twin.alarms.models import Alarm, Kind
from twin.history.bulk import Outage, Recorded, record_walks
from twin.history.recording import HOUR_S
from twin.history.store import write_history
from twin.layout.models import Workshop
from twin.plan.workshop import Plan
from twin.rules.shifts import shifts_at
from twin.rules.zones import capacity
from vision.arrays import Floats

CREWS = {"early": WORKERS, "late": 32, "night": 14}
PIECES = int(HOUR_S // SHORTEST_LOOP_S)
OUTAGE = Outage(900, 1380, cameras=("roof-c2", "machining-view"), zones=("machining",))


class Hour(NamedTuple):
    workers: int
    gatherings: tuple[int, ...] = ()  # the seed of each, which picks its zone
    maintenance: bool = False
    outage: bool = False


EVENTFUL = {"early": ((0,), (0, 2), (5,), (6,)), "late": ((0,), (1,), (3,)), "night": ((1,),)}
EVENTFUL_SHARE = {"early": 0.55, "late": 0.4, "night": 0.1}


def write_past(workshop: Workshop, start: int, end: int) -> None:
    """History and its alarms, from a whole hour up to ``end``."""
    plan, rng = workshop.plan, np.random.default_rng(0)

    @cache
    def piece(workers: int, seed: int, crowded: bool) -> Floats:
        """Everyone starts and ends a piece at their post, so any may follow any other."""
        world = World(plan, workers, seed, SHORTEST_LOOP_S, 1e6 * crowded, rng.uniform(20, 400))
        return world.positions(np.arange(SHORTEST_LOOP_S))

    @cache
    def record(hour: Hour) -> Recorded:
        pieces = [piece(hour.workers, seed, True) for seed in hour.gatherings]
        pieces += [piece(hour.workers, 10 + at % 2, False) for at in range(PIECES - len(pieces))]
        return record_walks(
            plan,
            np.concatenate([pieces[at] for at in rng.permutation(PIECES)]),
            first_id=100 * hour.workers,
            outages=[OUTAGE] * hour.outage,
            operations={"press-cell": "maintenance"} if hour.maintenance else None,
        )

    hours = [(time, _choose(plan, time, end, rng)) for time in range(start, end, HOUR_S)]
    *whole, (last, recording) = [(time, record(hour).recording) for time, hour in hours]
    write_history(workshop, [*whole, (last, recording.cut(0, end - last))])
    alarms = [alarm for time, hour in hours for alarm in _alarms(plan, time, hour, record(hour))]
    Alarm.objects.bulk_create(
        _handled(alarm, workshop, rng) for alarm in alarms if alarm.closed and alarm.closed < _moment(end - 300)
    )


def _choose(plan: Plan, time: int, end: int, rng: np.random.Generator) -> Hour:
    spans = shifts_at(plan, time)
    if end - time <= HOUR_S:
        return Hour(WORKERS, EVENTFUL["early"][1])  # leads into the live demo, whatever the calendar says
    shift = spans[0].shift.slug if spans else ""
    if (end - time) // HOUR_S == 30:
        return Hour(CREWS.get(shift, 0), outage=True)
    if not spans:
        return Hour(0)
    if shift == "night" and spans[0].day.weekday() == 2 and spans[0].end - time <= 2 * HOUR_S:
        return Hour(CREWS[shift], (0,), maintenance=True)
    eventful = rng.random() < EVENTFUL_SHARE[shift]
    return Hour(CREWS[shift], EVENTFUL[shift][rng.integers(len(EVENTFUL[shift]))] if eventful else ())


def _alarms(plan: Plan, time: int, hour: Hour, recorded: Recorded) -> Iterator[Alarm]:
    for zone in plan.zones:
        shape = shapely.Polygon(zone.polygon)
        operation = zone.operation("maintenance") if hour.maintenance else None
        room, centre = capacity(operation or zone, shape.area), shape.representative_point()
        for episode in recorded.episodes[zone.slug]:
            yield Alarm(
                kind=episode.kind,
                subject=zone.slug,
                name=zone.name,
                operation=operation.name if operation else "",
                opened=_moment(time + episode.start + (0 if zone.no_entry else zone.hold_s)),
                closed=_moment(time + episode.end + zone.release_s),
                limit=room.limit if room and episode.kind != "lone_working" else 2,
                peak=episode.peak / shape.area if episode.kind == "density" else episode.peak,
                x=centre.x,
                y=centre.y,
            )
    if hour.outage:
        lost = [camera for camera in plan.cameras if camera.slug in OUTAGE.cameras]
        yield Alarm(
            kind=Kind.CAMERA,
            name=", ".join(camera.name for camera in lost),
            opened=_moment(time + OUTAGE.start),
            closed=_moment(time + OUTAGE.end),
            faults=[Fault(kind=Kind.CAMERA, slug=c.slug, name=c.name, status="offline", over=True) for c in lost],
        )


def _handled(alarm: Alarm, workshop: Workshop, rng: np.random.Generator) -> Alarm:
    """Most are acknowledged within a minute; a few wait long enough to escalate."""
    notes = [gettext("Asked the group to spread out."), gettext("Briefing; moved to the aisle."), "", ""]
    wait_s = min(rng.lognormal(3.3, 0.9), 280)
    alarm.workshop, alarm.simulated, alarm.announced = workshop, True, alarm.opened
    alarm.acknowledged, alarm.acknowledged_by = alarm.opened + timedelta(seconds=wait_s), "simulator"
    if alarm.kind == Kind.MAX_PEOPLE:
        alarm.note = notes[rng.integers(len(notes))]
    if wait_s > (patience_s := workshop.plan.alarm_policy.escalate_after_s):
        alarm.escalated = alarm.opened + timedelta(seconds=patience_s)
    return alarm


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)
