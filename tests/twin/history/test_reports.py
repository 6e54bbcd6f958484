import csv
import datetime as dt
import io

import numpy as np
import openpyxl
import pytest

from tests.pasts import AISLE, raise_alarm, remember, remember_hours, unix
from tests.workshops import IN_PRESS, IN_STORE, hall_document
from twin.history.bulk import Outage, record_walks
from twin.history.calendars import Calendar
from twin.history.periods import Span, moment
from twin.history.reports import Review
from twin.history.store import write_history
from twin.history.workings import find_working, last_night
from twin.layout.plans import create_workshop, edit_plan
from twin.plan.files import parse_plan

API = "/api/v1/workshops/hall/history/"
WEEK = [0, 1, 2, 3, 4, 5, 6]
SHIFTS = [
    {"slug": "day", "name": "Day", "start": "06:10", "end": "18:00", "weekdays": WEEK},
    {"slug": "night", "name": "Night", "start": "22:00", "end": "06:10", "weekdays": WEEK},
]
SIX = unix("2026-03-02 06:00")


@pytest.fixture
def plan():
    return parse_plan(hall_document(shifts=SHIFTS))


def by_slug(rows):
    return {row["slug"]: row for row in rows}


def test_figures_follow_what_happened_in_each_zone_and_shift(workshop, api_as):
    remember(workshop, SIX, (600, IN_PRESS[:1]), (100, IN_PRESS[:3]), (500, [AISLE]))
    raise_alarm(workshop, SIX + 601, wait_s=20)
    raise_alarm(workshop, SIX + 650, wait_s=40, false_alarm=True)
    raise_alarm(workshop, SIX + 660)
    raise_alarm(workshop, SIX + 700, kind="camera", subject="ceiling", wait_s=900)
    report = api_as("viewer").get(API + "report/", {"start": "2026-03-02T06:00", "end": SIX + 1200}).json()
    press = by_slug(report["zones"])["press"]
    assert (press["mean_people"], press["peak_people"], press["covered_s"]) == (0.75, 3, 1200)
    assert press["over_s"] == 100 - 1 + 3  # from the end of the hold to the end of the release
    assert (press["stays_by_length"], press["longest_stay_s"]) == ([0, 2, 1, 0, 0], 699)
    assert (press["alarms"], press["false_alarms"], press["unacknowledged"]) == (3, 1, 1)
    assert (press["median_acknowledge_s"], report["total"]["longest_acknowledge_s"]) == (30, 40)
    night, day = (by_slug(report["shifts"])[slug]["total"] for slug in ("night", "day"))
    assert (night["period_s"], night["over_s"], night["alarms"], night["peak_people"]) == (600, 0, 0, 1)
    assert (day["period_s"], day["over_s"], day["alarms"], day["peak_people"]) == (600, 102, 3, 3)


def test_unseen_and_unrecorded_minutes_are_gaps_that_lower_no_average(workshop):
    remember(workshop, SIX, (180, IN_PRESS[:2]), outages=[Outage(60, 120, ["ceiling"], ["press"])])
    report = Review(workshop, Span(SIX, SIX + 240)).report("press")
    assert report["series"]["mean_people"] == [2, None, 2, None]
    assert report["series"]["over_s"] == [0, None, 0, None]
    assert report["series"]["unseen_s"] == [0, 60, 0, 60]
    assert (report["total"]["mean_people"], report["total"]["covered_s"], report["total"]["period_s"]) == (2, 120, 240)


def test_any_period_sums_to_exactly_its_own_seconds(workshop):
    rng, start = np.random.default_rng(1), unix("2026-03-02 06:00")  # two hours before midnight in UTC
    present = rng.random((4 * 360, 4)).repeat(10, axis=0) < 0.4
    recording = record_walks(workshop.plan, np.where(present[..., None], IN_STORE, np.nan)).recording
    write_history(workshop, [(start, recording.cut(0, 12_000)), (start + 12_000, recording.cut(12_000, 14_400))])
    for first, last in np.sort(rng.choice(241, (12, 2), replace=False)) * 60:
        total = Review(workshop, Span(start + int(first), start + int(last))).report("store")["total"]
        counts = present[first:last].sum(axis=1)
        assert (total["counted_s"], total["peak_people"]) == (last - first, counts.max())
        assert total["mean_people"] == pytest.approx(counts.mean(), abs=0.0051)


@pytest.mark.parametrize(("eve", "night_h", "day_h"), [("2026-03-28", 7, 23), ("2026-10-24", 9, 25)])
def test_a_clock_change_shortens_or_lengthens_the_night_and_the_day(db, api_as, eve, night_h, day_h):
    night = {"slug": "night", "name": "Night", "start": "22:00", "end": "06:00", "weekdays": WEEK}
    workshop = create_workshop(parse_plan(hall_document(time_zone="Europe/Berlin", shifts=[night])), None)
    remember_hours(workshop, unix(f"{eve} 20:00", "Europe/Berlin"), 32, IN_PRESS[:1])
    eve = dt.date.fromisoformat(eve)
    shift = Review(workshop, find_working(Calendar(workshop), eve, "night").span).report()
    assert shift["total"]["counted_s"] == shift["total"]["period_s"] == night_h * 3600
    assert [each["slug"] for each in shift["shifts"]] == ["night"]

    query = {"start": f"{eve - dt.timedelta(20)}T00:00", "end": f"{eve + dt.timedelta(3)}T00:00"}
    series = api_as("viewer").get(API + "report/", query).json()["series"]
    assert (np.diff(series["edges"]) / 3600).tolist() == [24] * 21 + [day_h, 24]

    query = {"start": f"{eve + dt.timedelta(1)}T00:00", "end": f"{eve + dt.timedelta(3)}T00:00", "table": "series"}
    rows = read_csv(api_as("viewer").get(API + "report.csv", query))[:day_h]
    assert len({(row["From"], row["UTC offset"]) for row in rows}) == day_h
    assert sum(row["From"].endswith("02:00:00") for row in rows) == day_h - 23
    assert {row["Seen in full (s)"] for row in rows} == {"3600"}


def test_a_zone_half_an_hour_off_utc_has_its_days_cut_at_its_own_midnight(db):
    workshop = create_workshop(parse_plan(hall_document(time_zone="Asia/Kolkata")), None)
    midnight = unix("2026-03-02 00:00", "Asia/Kolkata")
    remember(workshop, midnight - 600, (600, IN_PRESS[:2]), (600, IN_PRESS[:1]))
    series = Review(workshop, Span(midnight - 10 * 86400, midnight + 10 * 86400)).report()["series"]
    assert series["peak_people"][8:12] == [None, 2, 1, None]


def test_the_past_keeps_the_shifts_that_it_was_worked_by(db, api_as, monkeypatch):
    def change(when, *shifts):
        monkeypatch.setattr("django.utils.timezone.now", lambda: moment(unix(when)))
        edit_plan(workshop, lambda _: parse_plan(hall_document(shifts=shifts)), None)

    def hours(start, end, **query):
        shifts = api_as("viewer").get(API + "report/", {"start": start, "end": end, **query}).json()["shifts"]
        return {each["name"]: each["total"]["period_s"] / 3600 for each in shifts}

    day, night = SHIFTS[0] | {"start": "06:00"}, SHIFTS[1] | {"end": "07:00"}
    workshop = create_workshop(parse_plan(hall_document()), None, since=moment(unix("2026-02-01 00:00")))
    change("2026-03-01 09:00", day)
    change("2026-03-01 09:05", day, night)
    change("2026-03-10 12:00", day | {"start": "08:00", "end": "20:00"})
    assert hours("2026-02-10T00:00", "2026-02-11T00:00") == {"Day": 12, "Night": 9, "Outside shifts": 4}
    assert hours("2026-03-05T00:00", "2026-03-06T00:00", shift="night") == {"Night": 9}
    assert hours("2026-03-12T00:00", "2026-03-13T00:00") == {"Day": 12, "Outside shifts": 12}
    assert hours("2026-03-12T00:00", "2026-03-13T00:00", shift="night") == {}
    calendar = Calendar(workshop)
    through_the_change = find_working(calendar, dt.date(2026, 3, 10), "day")
    assert through_the_change.span == (unix("2026-03-10 06:00"), unix("2026-03-10 20:00"))
    assert last_night(calendar, unix("2026-03-06 09:00")) == (unix("2026-03-05 18:00"), unix("2026-03-06 07:00"))
    assert last_night(calendar, unix("2026-03-13 09:00")) == (unix("2026-03-12 18:00"), unix("2026-03-13 06:00"))


def test_a_removed_zone_keeps_its_figures(workshop):
    remember(workshop, SIX, (60, IN_STORE[:2]))
    edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": plan.zones[:1]}), None)
    store = by_slug(Review(workshop, Span(SIX, SIX + 60)).report()["zones"])["store"]
    assert (store["name"], store["peak_people"]) == ("Store (removed)", 2)


def read_csv(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_spreadsheets_leave_the_unknown_empty_and_names_as_text(workshop, api_as):
    named = workshop.plan.zones[0].model_copy(update={"name": "=1+1"})
    edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": (named,)}), None)
    remember(workshop, SIX, (600, IN_PRESS[:2]))
    client, query = api_as("viewer"), {"start": SIX, "end": SIX + 1200}
    rows = {(row["Shift"], row["Zone"]): row for row in read_csv(client.get(API + "report.csv", query))}
    assert (rows["Night", "'=1+1"]["Average people"], rows["Day", "'=1+1"]["Average people"]) == ("2.0", "")
    book = openpyxl.load_workbook(io.BytesIO(client.get(API + "report.xlsx", query).getvalue()))
    assert book.sheetnames == ["By zone and shift", "By zone and day", "Over time", "Crossings"]
    header, _, row = book["By zone and day"].iter_rows()
    cells = {title.value: cell for title, cell in zip(header, row, strict=True)}
    assert (cells["Zone"].value, cells["Zone"].data_type) == ("=1+1", "s")
    assert (cells["Day"].value.date(), cells["Most people"].value) == (dt.date(2026, 3, 2), 2)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"end": SIX - 1}, "must end after it starts"),
        ({"end": SIX + 500 * 86400}, "400 days long at most"),
        ({"start": "last week"}, "wrong format"),
        ({"start": "nan"}, "Unix time"),
        ({"end": SIX * 1000}, "Unix time"),
        ({"shift": "lunch"}, "no shift “lunch”"),
        ({"zone": "roof"}, "no zone “roof”"),
    ],
)
def test_a_bad_query_is_told_its_fault(workshop, api_as, query, cause):
    response = api_as("viewer").get(API + "report/", {"start": SIX, "end": SIX + 60} | query)
    assert response.status_code == 400
    assert cause in str(response.json())


def test_queries_do_not_grow_with_the_days(workshop, django_assert_max_num_queries):
    for day in range(20):
        remember(workshop, SIX + day * 86400, (60, IN_PRESS[:1]))
        raise_alarm(workshop, SIX + day * 86400)
    with django_assert_max_num_queries(7):
        assert Review(workshop, Span(SIX, SIX + 20 * 86400)).report()["total"]["counted_s"] == 1200
