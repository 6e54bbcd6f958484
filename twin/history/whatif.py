"""How often would a zone's limits have alarmed in the past week?"""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
from typing_extensions import TypedDict

from twin.history.periods import Span, day_of, days
from twin.history.reading import read_runs
from twin.history.recording import DAY_S, NO_COUNT, Recording
from twin.history.timeline import each_second
from twin.layout.models import Workshop
from twin.plan.limits import Zone
from twin.rules.rehearsal import Rehearsal
from vision.errors import InputError

WEEK_S = 7 * DAY_S
MOST_LISTED = 20


class WouldAlarm(TypedDict):
    kind: str
    start: float
    end: float
    peak: int


class DayOutcome(TypedDict):
    day: str
    counted_s: int
    alarms: int | None  # null on a day with no counts
    saved_alarms: int | None


class Outcome(TypedDict):
    """``saved_`` figures are those of the limits as they are saved now, rehearsed in the same way."""

    progress: float  # 1 when the whole period has been judged
    period_s: int
    counted_s: int
    alarms: int
    breach_s: int
    saved_alarms: int
    saved_breach_s: int
    days: list[DayOutcome]
    longest: list[WouldAlarm]


def last_week(now: float) -> Span:
    return Span(int(now) - WEEK_S, int(now))


def with_changes(zone: Zone, changes: Mapping[str, object], operation: str = "") -> Zone:
    """A zone with other limits of its own, or for one of its operations."""
    if not operation:
        return zone.model_copy(update=changes)
    if zone.operation(operation) is None:
        raise InputError("There is no operation “%(operation)s”.", operation=operation)
    changed = (each.model_copy(update=changes) if each.slug == operation else each for each in zone.operations)
    return zone.model_copy(update={"operations": tuple(changed)})


def rehearse(workshop: Workshop, saved: Zone, edited: Zone, period: Span) -> Iterator[Outcome]:
    """The outcome so far, after each day."""
    rehearsals = {zone: Rehearsal(zone) for zone in (saved, edited)}
    new, old = rehearsals[edited].episodes, rehearsals[saved].episodes
    judged: list[DayOutcome] = []
    for day in days(period, workshop.tzinfo):
        new_before, old_before = len(new), len(old)
        counted_s = _feed(rehearsals, read_runs(workshop, day, saved.slug))
        judged.append(
            DayOutcome(
                day=day_of(day.start, workshop.tzinfo).isoformat(),
                counted_s=counted_s,
                alarms=len(new) - new_before if counted_s else None,
                saved_alarms=len(old) - old_before if counted_s else None,
            )
        )
        longest = sorted(new, key=lambda episode: episode.start - episode.end)[:MOST_LISTED]
        yield Outcome(
            progress=(day.end - period.start) / period.length_s,
            period_s=period.length_s,
            counted_s=sum(each["counted_s"] for each in judged),
            alarms=len(new),
            breach_s=round(sum(episode.end - episode.start + 1 for episode in new)),
            saved_alarms=len(old),
            saved_breach_s=round(sum(episode.end - episode.start + 1 for episode in old)),
            days=list(judged),
            longest=[WouldAlarm(kind=e.kind, start=e.start, end=e.end, peak=e.peak) for e in longest],
        )


def _feed(rehearsals: dict[Zone, Rehearsal], recording: Recording) -> int:
    """Where an operation was in force, its limits apply in place of the zone's own. Returns the seconds counted."""
    second, _, length_s, count, look = recording["runs"]
    if not len(second):
        return 0
    covered = recording.looks_like(look, "covered", True)
    operations = {number: fields.get("operation") or "" for number, fields in recording.looks().items()}
    operation = np.array([operations.get(number, "") for number in range(len(recording.names))])[look]
    for first, last in pairwise([0, *np.flatnonzero(operation[1:] != operation[:-1]) + 1, len(second)]):
        lengths_s = length_s[first:last]
        times = each_second(second[first:last], lengths_s)
        counts, in_view = np.repeat(count[first:last], lengths_s), np.repeat(covered[first:last], lengths_s)
        for zone, rehearsal in rehearsals.items():
            rehearsal.feed(times, counts, in_view, zone.operation(operation[first]) or zone)
    return int(length_s[count != NO_COUNT].sum())
