"""What a shift report covers: one working of a shift, or a whole day."""

import datetime as dt
from typing import NamedTuple

from twin.history.calendars import Calendar
from twin.history.periods import Span, day_of, midnight, on_minutes
from twin.history.recording import DAY_S
from vision.errors import InputError

REACH_S = 31 * DAY_S  # how far to look for the next working, past holidays
DUSK, DAWN = dt.time(18), dt.time(6)


class Working(NamedTuple):
    span: Span
    day: dt.date
    shift: str  # a slug; empty for the whole day
    name: str


def find_working(calendar: Calendar, day: dt.date, shift: str) -> Working:
    zone = calendar.zone
    whole = Span(midnight(day, zone), midnight(day + dt.timedelta(1), zone))
    if not shift:
        return Working(whole, day, "", "")
    for working in _workings(calendar, whole):
        if (working.day, working.shift) == (day, shift):
            return working
    raise InputError("This shift does not start on %(day)s.", day=day.isoformat())


def latest_working(calendar: Calendar, now: float) -> Working:
    """The shift that ended last; without one, today."""
    ended = [each for each in _workings(calendar, Span(int(now) - REACH_S, int(now))) if each.span.end <= now]
    return ended[-1] if ended else find_working(calendar, day_of(now, calendar.zone), "")


def last_night(calendar: Calendar, now: float) -> Span:
    """From yesterday evening to this morning, and longer where a shift that ran over midnight did."""
    today, zone = day_of(now, calendar.zone), calendar.zone
    dusk, dawn = dt.datetime.combine(today - dt.timedelta(1), DUSK, zone), dt.datetime.combine(today, DAWN, zone)
    nights = calendar.spans(middle := midnight(today, zone), middle + 1)
    nights = [each for each in nights if each.end - each.start < DAY_S]
    return on_minutes(
        min([dusk.timestamp(), *(each.start for each in nights)]),
        max([dawn.timestamp(), *(each.end for each in nights)]),
    )


def neighbours(calendar: Calendar, working: Working, now: float) -> tuple[Working | None, Working | None]:
    """The one before and the one after, if that has begun."""
    if working.shift:
        near = _workings(calendar, Span(working.span.start - REACH_S, working.span.end + REACH_S))
    else:
        near = [find_working(calendar, working.day + dt.timedelta(days), "") for days in (-1, 0, 1)]
    place = near.index(working)
    later = (each for each in near[place + 1 :] if each.span.start <= now)
    return near[place - 1] if place else None, next(later, None)


def _workings(calendar: Calendar, period: Span) -> list[Working]:
    return [
        Working(Span(int(each.start), int(each.end)), each.day, each.shift.slug, each.shift.name)
        for each in calendar.spans(*period)
    ]
