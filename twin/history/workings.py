"""What a shift report covers: one working of a shift, or a whole day."""

import datetime as dt
from typing import NamedTuple
from zoneinfo import ZoneInfo

from twin.history.periods import Span, day_of, midnight
from twin.history.recording import DAY_S
from twin.plan.workshop import Plan
from twin.rules.shifts import shift_spans
from vision.errors import InputError

REACH_S = 31 * DAY_S  # how far to look for the next working, past holidays


class Working(NamedTuple):
    span: Span
    day: dt.date
    shift: str  # a slug; empty for the whole day
    name: str


def find_working(plan: Plan, day: dt.date, shift: str) -> Working:
    zone = ZoneInfo(plan.time_zone)
    whole = Span(midnight(day, zone), midnight(day + dt.timedelta(1), zone))
    if not shift:
        return Working(whole, day, "", "")
    for working in _workings(plan, whole):
        if (working.day, working.shift) == (day, shift):
            return working
    raise InputError("This shift does not start on %(day)s.", day=day.isoformat())


def latest_working(plan: Plan, now: float) -> Working:
    """The shift that ended last; without one, today."""
    ended = [each for each in _workings(plan, Span(int(now) - REACH_S, int(now))) if each.span.end <= now]
    return ended[-1] if ended else find_working(plan, day_of(now, ZoneInfo(plan.time_zone)), "")


def neighbours(plan: Plan, working: Working, now: float) -> tuple[Working | None, Working | None]:
    """The one before and the one after, if that has begun."""
    if working.shift:
        near = _workings(plan, Span(working.span.start - REACH_S, working.span.end + REACH_S))
    else:
        near = [find_working(plan, working.day + dt.timedelta(days), "") for days in (-1, 0, 1)]
    place = near.index(working)
    later = (each for each in near[place + 1 :] if each.span.start <= now)
    return near[place - 1] if place else None, next(later, None)


def _workings(plan: Plan, period: Span) -> list[Working]:
    return [
        Working(Span(int(each.start), int(each.end)), each.day, each.shift.slug, each.shift.name)
        for each in shift_spans(plan, *period)
    ]
