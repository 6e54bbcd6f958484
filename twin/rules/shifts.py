"""When shifts run. They follow the wall clock, so a night over a clock change is an hour shorter or longer."""

import datetime as dt
from bisect import bisect_left
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from twin.plan.shifts import Shift
from twin.plan.workshop import Plan

DAY = dt.timedelta(days=1)


@dataclass(frozen=True, slots=True)
class ShiftSpan:
    """One working of a shift: from ``start`` up to, but not including, ``end``, in Unix time."""

    shift: Shift
    day: dt.date  # on which it starts, and to which it belongs
    start: float
    end: float


def shift_spans(plan: Plan, start: float, end: float) -> list[ShiftSpan]:
    """The whole spans that overlap a period, in order of their start. No shift starts on a holiday."""
    zone, holidays = ZoneInfo(plan.time_zone), set(plan.holidays)
    first, last = (dt.datetime.fromtimestamp(time, zone).date() for time in (start, end))
    days = (first + DAY * number for number in range(-1, (last - first).days + 1))
    spans = (
        _span(shift, day, zone)
        for day in days
        if day not in holidays
        for shift in plan.shifts
        if day.weekday() in shift.weekdays
    )
    return sorted((s for s in spans if max(s.start, start) < min(s.end, end)), key=lambda span: span.start)


def shifts_at(plan: Plan, time: float) -> list[ShiftSpan]:
    """The shifts at work at one moment; several where they overlap."""
    return [span for span in shift_spans(plan, time, time + 1) if span.start <= time]


def _span(shift: Shift, day: dt.date, zone: ZoneInfo) -> ShiftSpan:
    last_day = day + DAY if shift.end <= shift.start else day
    return ShiftSpan(shift, day, _first_reaches(day, shift.start, zone), _first_reaches(last_day, shift.end, zone))


def _first_reaches(day: dt.date, clock: dt.time, zone: ZoneInfo) -> float:
    """When the clock first shows this time, or jumps past it."""
    moment = dt.datetime.combine(day, clock, zone)
    earliest, latest = moment.replace(fold=1).timestamp(), moment.timestamp()
    if earliest >= latest:
        return latest
    seconds = range(int(earliest), int(latest) + 1)
    return seconds[bisect_left(seconds, True, key=lambda second: dt.datetime.fromtimestamp(second, zone) >= moment)]
