import datetime as dt
import random
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from twin.plan.workshop import Plan
from twin.rules.shifts import shift_spans, shifts_at

ZONES = ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Shanghai", "America/New_York"]
EVERY_DAY = list(range(7))


def calendar(hours, weekdays=EVERY_DAY, time_zone="Europe/Berlin", holidays=()):
    shifts = [
        {"slug": f"s{n}", "name": f"Shift {n}", "start": start, "end": end, "weekdays": weekdays}
        for n, (start, end) in enumerate(hours)
    ]
    floor = [(0, 0), (1, 0), (1, 1)]
    return Plan(slug="hall", name="Hall", floor=floor, time_zone=time_zone, shifts=shifts, holidays=holidays)


def at(text):
    return dt.datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Berlin")).timestamp()


@pytest.mark.parametrize(("night", "hours"), [("2027-03-27", 7), ("2027-06-01", 8), ("2027-10-30", 9)])
def test_a_night_follows_the_clock_when_it_changes(night, hours):
    [span] = shifts_at(calendar([("22:00", "06:00")]), at(f"{night} 23:00"))
    assert (span.day.isoformat(), span.end - span.start) == (night, hours * 3600)


@pytest.mark.parametrize(
    ("moment", "working"),
    [
        ("2027-01-04 03:00", False),  # Monday: no shift began on Sunday
        ("2027-01-04 22:00", True),
        ("2027-01-05 06:00", False),
        ("2027-01-06 03:00", True),  # the holiday, but Tuesday's night
        ("2027-01-06 23:00", False),
        ("2027-01-07 03:00", False),
        ("2027-01-09 05:59", True),  # Saturday, but Friday's night
    ],
)
def test_a_night_belongs_to_the_day_on_which_it_starts(moment, working):
    plan = calendar([("22:00", "06:00")], weekdays=[0, 1, 2, 3, 4], holidays=["2027-01-06"])
    assert bool(shifts_at(plan, at(moment))) == working


@pytest.mark.parametrize("seed", range(30))
def test_shifts_that_follow_one_another_leave_no_gap_and_no_overlap_all_year(seed):
    rng = random.Random(seed)
    quarters = sorted(rng.sample(range(16) if seed % 2 else range(96), rng.randint(1, 4)))  # often where clocks change
    changes = [dt.time(quarter // 4, quarter % 4 * 15) for quarter in quarters]
    plan = calendar(list(pairwise([*changes, changes[0]])), time_zone=ZONES[seed % len(ZONES)])
    start, end = at("2027-01-01"), at("2028-01-01")
    spans = shift_spans(plan, start, end)
    assert spans[0].start <= start < end <= spans[-1].end
    assert all(first.end == second.start for first, second in pairwise(spans))
    for span in rng.sample(spans, 10):
        assert shifts_at(plan, span.start) == shifts_at(plan, span.end - 0.01) == [span]
