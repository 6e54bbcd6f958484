"""When training may run: between shifts, or in the window that a site names."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from hitl.training.models import Window
from twin.layout.models import Workshop
from twin.plan.shifts import Shift
from twin.plan.workshop import Plan
from twin.rules.shifts import shift_spans, shifts_at
from vision.training.stopping import SHIFT_MARGIN_S

Basis: TypeAlias = Literal["window", "shifts", "no_calendar", "never_stops"]

SHORTEST_S = 10 * 60  # a run is not begun with less time than this
LOOK_AHEAD_S = 9 * 24 * 3600
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)


def _daily(start: dt.time, end: dt.time, weekdays: Sequence[int] = EVERY_DAY) -> Shift:
    return Shift(slug="daily", name="daily", start=start, end=end, weekdays=tuple(weekdays))


ASSUMED_HOURS = _daily(dt.time(8), dt.time(18))
SMALL_HOURS = _daily(dt.time(2), dt.time(5))


@dataclass(frozen=True)
class Period:
    """In Unix time."""

    start: float
    end: float  # training must be over by then
    basis: Basis

    @property
    def next_shift(self) -> float | None:
        return self.end + SHIFT_MARGIN_S if self.basis in ("shifts", "no_calendar") else None


def next_period(workshop: Workshop, after: float) -> Period:
    return period_in(workshop.plan, Window.objects.filter(workshop=workshop).first(), after)


def period_in(plan: Plan, window: Window | None, after: float) -> Period:
    """The first period with time enough left. It starts no earlier than ``after``."""
    named = _hours(plan, _daily(window.start, window.end, window.weekdays), after, "window") if window else ()
    choices = (named, _gaps(plan, after), _hours(plan, SMALL_HOURS, after, "never_stops"))
    return next(period for periods in choices for period in periods if period.end - period.start >= SHORTEST_S)


def is_working(workshop: Workshop, time: float) -> bool:
    """With no calendar, the working hours are taken to be 08:00–18:00."""
    return bool(shifts_at(_with_calendar(workshop.plan), time))


def _with_calendar(plan: Plan) -> Plan:
    return plan if plan.shifts else plan.model_copy(update={"shifts": (ASSUMED_HOURS,)})


def _gaps(plan: Plan, after: float) -> Iterator[Period]:
    basis: Basis = "shifts" if plan.shifts else "no_calendar"
    free_from, horizon = after, after + LOOK_AHEAD_S
    for span in shift_spans(_with_calendar(plan), after, horizon):
        yield Period(free_from, span.start - SHIFT_MARGIN_S, basis)
        free_from = max(free_from, span.end)
    yield Period(free_from, horizon - SHIFT_MARGIN_S, basis)


def _hours(plan: Plan, hours: Shift, after: float, basis: Basis) -> Iterator[Period]:
    for span in shift_spans(plan.model_copy(update={"shifts": (hours,), "holidays": ()}), after, after + LOOK_AHEAD_S):
        yield Period(max(span.start, after), span.end, basis)
