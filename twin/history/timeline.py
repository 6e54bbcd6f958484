"""An overview of a period, for finding a moment to replay."""

import numpy as np
from typing_extensions import TypedDict

from twin.alarms.models import FAULT_KINDS, PRODUCTION_KINDS, Kind
from twin.alarms.wording import measure
from twin.history.frames import alarms_during
from twin.history.models import Chunk, Lock
from twin.history.periods import Span, moment
from twin.history.reading import hours_touching, read_runs
from twin.history.recording import HOUR_S, MINUTE_S, NO_COUNT, SITE
from twin.history.store import read_chunks
from twin.layout.models import Workshop
from vision.arrays import Ints

MOST_DAYS = 7
POINTS = 720
MOST_MARKS = 1000


class Mark(TypedDict):
    id: int
    title: str
    measure: str
    fault: bool  # of a camera, rather than a breached limit
    opened: float
    closed: float | None


class Timeline(TypedDict):
    start: int
    end: int
    step_s: int
    people: list[int | None]  # the most on site in each step
    recorded: list[list[int]]  # from and to: where there is something to replay
    partial: list[list[int]]  # where some of the floor was out of view
    locked: list[list[int]]
    alarms: list[Mark]
    earlier: int | None  # the last second recorded before the period
    later: int | None  # and the first after it
    earlier_alarm: float | None  # when the last alarm before the period opened
    later_alarm: float | None


def timeline(workshop: Workshop, period: Span) -> Timeline:
    recording = read_runs(workshop, period, SITE)
    second, _, length_s, count, look = recording["runs"]
    step_s = -(-period.length_s // POINTS)
    counts = np.full(-(-period.length_s // step_s) * step_s, NO_COUNT)
    counts[each_second(second, length_s) - period.start] = np.repeat(count, length_s)
    kept = hours_touching(workshop, period).filter(chunk_bytes__gt=0).values_list("start", flat=True)
    playable = np.isin(second - second % HOUR_S, list(kept))
    partial = ~recording.looks_like(look, "covered", True)
    locks = Lock.objects.filter(workshop=workshop, start__lt=period.end, end__gt=period.start)
    opened = workshop.alarms.exclude(kind__in=PRODUCTION_KINDS).order_by("opened").values_list("opened", flat=True)
    earlier_alarm = opened.filter(opened__lt=moment(period.start)).last()
    later_alarm = opened.filter(opened__gte=moment(period.end)).first()
    return Timeline(
        start=period.start,
        end=period.end,
        step_s=step_s,
        people=[None if most == NO_COUNT else most for most in counts.reshape(-1, step_s).max(axis=1).tolist()],
        recorded=_joined(second[playable], length_s[playable]),
        partial=_joined(second[partial], length_s[partial]),
        locked=[[lock.start, lock.end] for lock in locks],
        alarms=[
            Mark(
                id=alarm.pk,
                title=alarm.title,
                measure=measure(alarm),
                fault=alarm.kind in (*FAULT_KINDS, Kind.RECALIBRATE, Kind.MISSES_PEOPLE),
                opened=alarm.opened.timestamp(),
                closed=alarm.closed.timestamp() if alarm.closed else None,
            )
            for alarm in reversed(alarms_during(workshop, period).exclude(kind__in=PRODUCTION_KINDS)[:MOST_MARKS])
        ],
        earlier=last_recorded(workshop, before=period.start),
        later=_first_recorded(workshop, period.end),
        earlier_alarm=earlier_alarm.timestamp() if earlier_alarm else None,
        later_alarm=later_alarm.timestamp() if later_alarm else None,
    )


def each_second(starts: Ints, lengths_s: Ints) -> Ints:
    seconds: Ints = np.repeat(starts - (np.cumsum(lengths_s) - lengths_s), lengths_s) + np.arange(lengths_s.sum())
    return seconds


def last_recorded(workshop: Workshop, before: int) -> int | None:
    minutes = Chunk.objects.filter(workshop=workshop, start__lt=before).order_by("-start")
    return max(_seconds(workshop, minutes.values_list("start", flat=True).first()), default=None)


def _first_recorded(workshop: Workshop, start: int) -> int | None:
    minutes = Chunk.objects.filter(workshop=workshop, start__gte=start).order_by("start")
    return min(_seconds(workshop, minutes.values_list("start", flat=True).first()), default=None)


def _seconds(workshop: Workshop, minute: int | None) -> list[int]:
    return (
        [] if minute is None else list(map(int, read_chunks(workshop, minute, minute + MINUTE_S, "states")["zones"][0]))
    )


def _joined(starts: Ints, lengths_s: Ints) -> list[list[int]]:
    if not len(starts):
        return []
    ends = starts + lengths_s
    apart = starts[1:] != ends[:-1]
    spans: list[list[int]] = np.column_stack([starts[np.r_[True, apart]], ends[np.r_[apart, True]]]).tolist()
    return spans
