"""Stretches of time, in Unix seconds from a start up to an end. Days follow the workshop's clock."""

import datetime as dt
import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from twin.history.calendars import Calendar
from twin.history.recording import DAY_S, HOUR_S, MINUTE_S
from vision.errors import InputError

MOST_DAYS = 400
LATEST = 4_102_444_800  # the year 2100
OUTSIDE_SHIFTS = "~"  # stands for a shift's slug, which cannot have this sign
STEPS_S = ((3 * HOUR_S, MINUTE_S), (26 * HOUR_S, 5 * MINUTE_S), (15 * DAY_S, HOUR_S))  # the longest period for each


class Span(NamedTuple):
    start: int
    end: int

    @property
    def length_s(self) -> int:
        return self.end - self.start


def checked_period(start: float, end: float, *, most_days: int = MOST_DAYS) -> Span:
    """Widened to whole minutes, by which figures are kept."""
    if not (0 <= start <= LATEST and 0 <= end <= LATEST):
        raise InputError("The period must lie between the years 1970 and 2100.")
    if end <= start:
        raise InputError("The period must end after it starts.")
    if end - start > most_days * DAY_S + HOUR_S:
        raise InputError("The period can be %(days)s days long at most.", days=most_days)
    return Span(int(start // MINUTE_S) * MINUTE_S, math.ceil(end / MINUTE_S) * MINUTE_S)


def on_minutes(start: float, end: float) -> Span:
    """Both ends rounded down, so that shifts which meet still do."""
    return Span(int(start // MINUTE_S) * MINUTE_S, int(end // MINUTE_S) * MINUTE_S)


def midnight(day: dt.date, zone: ZoneInfo) -> int:
    return int(dt.datetime.combine(day, dt.time(), zone).timestamp())


def day_of(time: float, zone: ZoneInfo) -> dt.date:
    return dt.datetime.fromtimestamp(time, zone).date()


def days(period: Span, zone: ZoneInfo) -> list[Span]:
    """The period cut at each midnight, so a day over a clock change has 23 or 25 hours."""
    first, last = day_of(period.start, zone), day_of(period.end - 1, zone)
    midnights = (midnight(first + dt.timedelta(later), zone) for later in range(1, (last - first).days + 1))
    return [Span(*ends) for ends in pairwise([period.start, *midnights, period.end])]


def steps(period: Span, zone: ZoneInfo) -> tuple[int, list[Span]]:
    """The period in as many pieces as suit a chart, and their usual length."""
    for longest_s, step_s in STEPS_S:
        if period.length_s <= longest_s:
            past_s = (period.start - midnight(day_of(period.start, zone), zone)) % step_s
            cuts = range(period.start - past_s + step_s, period.end, step_s)
            return step_s, [Span(*ends) for ends in pairwise([period.start, *cuts, period.end])]
    return DAY_S, days(period, zone)


def by_shift(calendar: Calendar, period: Span) -> dict[str, list[Span]]:
    """When each shift was at work within a period, and when none was."""
    spans: dict[str, list[Span]] = {slug: [] for slug in calendar.names(*period)}
    for working in calendar.spans(*period):
        spans[working.shift.slug] += within([on_minutes(working.start, working.end)], period)
    return {**spans, OUTSIDE_SHIFTS: gaps((span for some in spans.values() for span in some), period)}


def chosen_spans(calendar: Calendar, period: Span, shift: str | None) -> list[Span]:
    if not shift:
        return [period]
    if shift != OUTSIDE_SHIFTS and shift not in calendar.names():
        raise InputError("There is no shift “%(shift)s”.", shift=shift)
    return by_shift(calendar, period).get(shift, [])


def gaps(spans: Iterable[Span], period: Span) -> list[Span]:
    """The parts of a period that no span touches."""
    found, reached = [], period.start
    for start, end in [*sorted(spans), Span(period.end, period.end)]:
        if reached < min(start, period.end):
            found.append(Span(reached, min(start, period.end)))
        reached = max(reached, end)
    return found


def within(spans: Sequence[Span], period: Span) -> list[Span]:
    """The parts inside a period of spans that are in order and apart."""
    found = []
    for index in range(bisect_right(spans, period.start, key=lambda span: span.end), len(spans)):
        if spans[index].start >= period.end:
            break
        found.append(Span(max(spans[index].start, period.start), min(spans[index].end, period.end)))
    return found


def overlap_s(spans: Sequence[Span], period: Span) -> int:
    return sum(span.length_s for span in within(spans, period))


def moment(time: float) -> dt.datetime:
    return dt.datetime.fromtimestamp(time, dt.UTC)
