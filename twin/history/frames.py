"""Stored seconds as snapshots again, for replay."""

import math
from bisect import bisect_right
from datetime import datetime
from typing import cast

import numpy as np
from django.db.models import Q, QuerySet

from twin.alarms.models import Alarm
from twin.history.models import Chunk
from twin.history.periods import Span, moment
from twin.history.reading import read_rows
from twin.history.recording import DENSITY_STEP, MINUTE_S, NO_COUNT, SITE, STEP_M, Recording
from twin.history.store import unpack
from twin.layout.models import Workshop
from twin.snapshots import AlarmSnapshot, CameraSnapshot, Crowd, Person, Snapshot, ZoneSnapshot
from vision.arrays import Ints


def read_frames(workshop: Workshop, start: int, count: int, step_s: int = 1) -> list[Snapshot]:
    """The snapshots of ``count`` seconds, ``step_s`` apart. A second that was not recorded is left out."""
    seconds = start + step_s * np.arange(count)
    minutes = set((seconds // MINUTE_S * MINUTE_S).tolist())
    recording = unpack(row for field in ("states", "positions") for row in read_rows(Chunk, workshop, minutes, field))
    frames = _states(recording, seconds)
    _add_people(frames, recording, seconds)
    second, name, people, _, _ = recording["zones"]
    for damaged in np.setdiff1d(
        second[(name == recording.index(SITE)) & (people > 0)], recording["people"][0]
    ).tolist():
        frames.pop(damaged, None)  # its positions cannot be read: a gap, not an empty floor
    period = Span(start, int(seconds[-1]) + 1)
    _add_alarms(frames, workshop, period)
    _add_plan_versions(frames, workshop)
    return [frames[second] for second in sorted(frames)]


def alarms_during(workshop: Workshop, period: Span) -> QuerySet[Alarm]:
    still_open = Q(closed=None) | Q(closed__gte=moment(period.start))
    return workshop.alarms.filter(still_open, opened__lt=moment(period.end))


def _at(rows: Ints, seconds: Ints) -> list[list[int]]:
    return cast(list[list[int]], rows[:, np.isin(rows[0], seconds)].T.tolist())


def _states(recording: Recording, seconds: Ints) -> dict[int, Snapshot]:
    names, looks = recording.names, recording.looks()
    zones = _at(recording["zones"], seconds)
    frames = {
        second: Snapshot(time=second, people=[], complete=looks[look]["covered"], zones={}, cameras={}, crowds=[])
        for second, name, _, _, look in zones
        if names[name] == SITE
    }
    for second, name, count, density, look in zones:
        if names[name] != SITE:
            seen = count != NO_COUNT
            numbers = {"count": count if seen else None, "density": round(density * DENSITY_STEP, 3) if seen else None}
            frames[second]["zones"][names[name]] = cast(ZoneSnapshot, numbers | looks[look])
    known = np.array(list(frames), np.int64)
    for second, name, look in _at(recording["cameras"], known):
        frames[second]["cameras"][names[name]] = cast(CameraSnapshot, looks[look])
    for second, count, *circle in _at(recording["crowds"], known):
        x, y, radius_m = (round(steps * STEP_M, 2) for steps in circle)
        frames[second]["crowds"].append(Crowd(x=x, y=y, radius_m=radius_m, count=count))
    return frames


def _add_people(frames: dict[int, Snapshot], recording: Recording, seconds: Ints) -> None:
    rows = recording.in_series("people")
    if not rows.size:
        return
    steps = np.diff(rows, axis=1)
    speeds = np.pad(steps[2:] * ((steps[0] == 1) & (steps[1] == 0)), ((0, 0), (1, 0)))
    wanted = np.isin(rows[0], seconds)
    metres = (np.vstack([rows[2:, wanted], speeds[:, wanted]]) * STEP_M).round(2)
    for second, person, x, y, vx, vy in zip(*rows[:2, wanted].tolist(), *metres.tolist(), strict=True):
        if frame := frames.get(second):
            frame["people"].append(Person(id=person, x=x, y=y, vx=vx, vy=vy))


def _add_alarms(frames: dict[int, Snapshot], workshop: Workshop, period: Span) -> None:
    for frame in frames.values():
        frame["alarms"] = []
    for alarm in alarms_during(workshop, period):
        opened, closed = _unix(alarm.opened), _unix(alarm.closed)
        for second, frame in frames.items():
            if int(opened) <= second <= closed:
                frame["alarms"].append(_as_it_was(alarm, second))


def _as_it_was(alarm: Alarm, second: int) -> AlarmSnapshot:
    return AlarmSnapshot(
        id=alarm.pk,
        key=str(alarm.key),
        kind=alarm.kind,
        subject=alarm.subject,
        name=alarm.name,
        opened=_unix(alarm.opened),
        acknowledged=_unix(alarm.acknowledged) <= second,
        escalated=_unix(alarm.escalated) <= second,
        recording=alarm.recording,
        simulated=alarm.simulated,
        value=alarm.peak,
        limit=alarm.limit,
        x=alarm.x,
        y=alarm.y,
        detail=alarm.detail,
    )


def _unix(time: datetime | None) -> float:
    return time.timestamp() if time else math.inf


def _add_plan_versions(frames: dict[int, Snapshot], workshop: Workshop) -> None:
    if not frames:
        return
    versions = list(
        workshop.versions.filter(
            Q(valid_until=None) | Q(valid_until__gt=moment(min(frames))),
            Q(number=1) | Q(valid_from__lte=moment(max(frames))),
        ).values_list("number", "valid_from")
    )
    for second, frame in frames.items():
        later = bisect_right(versions, moment(second), key=lambda version: version[1])
        frame["plan_version"] = versions[max(later - 1, 0)][0]
