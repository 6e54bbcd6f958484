import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitl.training.models import Window
from hitl.training.periods import SHORTEST_S, period_in
from tests.workshops import hall_document
from twin.plan.files import parse_plan
from twin.rules.shifts import shift_spans

ZONE = ZoneInfo("Asia/Shanghai")
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Mon+", "Tue+"]
WEEKDAYS, EVERY_DAY = list(range(5)), list(range(7))


def at(text):
    day, clock = text.split()
    date = dt.date(2027, 3, 1 + DAYS.index(day))
    return dt.datetime.combine(date, dt.time.fromisoformat(clock), ZONE).timestamp()


def plan_with(hours, weekdays=WEEKDAYS, **changes):
    shifts = [
        {"slug": f"s{number}", "name": "Shift", "start": start, "end": end, "weekdays": weekdays}
        for number, (start, end) in enumerate(hours)
    ]
    return parse_plan(hall_document(shifts=shifts, **changes))


DAY_SHIFT = plan_with([("08:00", "18:00")])
ROUND_THE_CLOCK = [("06:00", "14:00"), ("14:00", "22:00"), ("22:00", "06:00")]
SUNDAYS = Window(start=dt.time(23), end=dt.time(1), weekdays=[6])


@pytest.mark.parametrize(
    ("plan", "window", "now", "expected"),
    [
        (DAY_SHIFT, None, "Mon 10:00", ("Mon 18:00", "Tue 07:20", "shifts")),
        (DAY_SHIFT, None, "Mon 23:00", ("Mon 23:00", "Tue 07:20", "shifts")),
        (DAY_SHIFT, None, "Tue 07:15", ("Tue 18:00", "Wed 07:20", "shifts")),
        (DAY_SHIFT, None, "Fri 10:00", ("Fri 18:00", "Mon+ 07:20", "shifts")),
        (
            plan_with([("08:00", "18:00")], holidays=["2027-03-02"]),
            None,
            "Mon 10:00",
            ("Mon 18:00", "Wed 07:20", "shifts"),
        ),
        (plan_with([("08:00", "12:00"), ("12:45", "18:00")]), None, "Mon 10:00", ("Mon 18:00", "Tue 07:20", "shifts")),
        (plan_with(ROUND_THE_CLOCK), None, "Tue 10:00", ("Sat 06:00", "Mon+ 05:20", "shifts")),
        (plan_with(ROUND_THE_CLOCK, EVERY_DAY), None, "Tue 10:00", ("Wed 02:00", "Wed 05:00", "never_stops")),
        (plan_with(ROUND_THE_CLOCK, EVERY_DAY), SUNDAYS, "Tue 10:00", ("Sun 23:00", "Mon+ 01:00", "window")),
        (plan_with([]), None, "Sat 10:00", ("Sat 18:00", "Sun 07:20", "no_calendar")),
    ],
)
def test_the_next_period_for_training(plan, window, now, expected):
    period = period_in(plan, window, at(now))
    assert (period.start, period.end, period.basis) == (at(expected[0]), at(expected[1]), expected[2])


CLOCKS = st.times().map(lambda time: f"{time:%H:%M}")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CLOCKS, CLOCKS), min_size=1, max_size=4), st.integers(0, 365 * 86400))
def test_a_period_between_shifts_touches_no_shift_nor_the_forty_minutes_before_one(hours, later_s):
    plan, now = plan_with(hours, EVERY_DAY, time_zone="Europe/Berlin"), at("Mon 00:00") + later_s
    period = period_in(plan, None, now)
    assert now <= period.start <= period.end - SHORTEST_S
    assert period.basis == "never_stops" or not shift_spans(plan, period.start, period.end + 40 * 60)
