"""History, exports, charts, the map and the alarm."""

import csv
import io
from datetime import UTC, datetime, timedelta

import openpyxl
import pytest
from django.utils import timezone

from inspection.quality import tallies, watching
from inspection.quality.models import Record
from inspection.quality.overrides import override
from tests.inspections import recorded, result, review
from twin.registry.versions import withdraw

API = "/api/v1/workshops/hall/"
MIDNIGHT = datetime(2026, 3, 1, 16, tzinfo=UTC)  # 2 March begins in Shanghai


@pytest.fixture
def parts(product, station):
    recorded(product, part="Alpha-1", batch="C7", time=MIDNIGHT - timedelta(seconds=1), station=station)
    recorded(product, result("patches"), "=Beta_2", batch="C70", time=MIDNIGHT)
    override(recorded(product, result("scratches"), "Gamma", time=MIDNIGHT), "qc", "conceded", "Agreed")
    recorded(product, result("patches"), "Delta", time=MIDNIGHT + timedelta(days=1))


def test_filters_choose_alike_in_every_page_of_the_history(api_as, parts):
    client = api_as("viewer")
    for query, expected in {
        "": "Delta Gamma =Beta_2 Alpha-1",
        "first_day=2026-03-02&last_day=2026-03-02": "Gamma =Beta_2",
        "last_day=2026-03-01": "Alpha-1",
        "search=PHA-": "Alpha-1",
        "search=a_": "=Beta_2",
        "batch=c7": "Alpha-1",
        "verdict=concession": "Gamma",
        "verdict=fail&label=patches&product=strip&shift=all": "Delta =Beta_2",
        "station=gate&decided_by=person": "",
        "product=other": "",
    }.items():
        url, found = f"{API}records/?page_size=1&{query}", []
        while url:
            page = client.get(url).json()
            url, found = page["next"], found + [record["part"] for record in page["results"]]
        assert (" ".join(found), page["count"] in (None, len(found))) == (expected, True), query
    assert client.get(f"{API}records/?first_day=soon").status_code == 400


def test_exports_hold_the_filtered_records_as_text_in_the_workshops_time(api_as, parts):
    client, url = api_as("viewer"), f"{API}records/export/?last_day=2026-03-02&verdict=fail"
    (row,) = csv.DictReader(io.StringIO(client.get(url).getvalue().decode("utf-8-sig")))
    assert (row["Part"], row["Time (Asia/Shanghai)"], row["Largest defect (mm)"]) == (
        "'=Beta_2",
        "2026-03-02 00:00:00",
        "10.0",
    )
    sheet = openpyxl.load_workbook(io.BytesIO(client.get(url + "&format=xlsx").getvalue())).active
    assert (sheet.max_row, sheet["C2"].value, sheet["C2"].data_type) == (2, "=Beta_2", "s")


def test_a_concession_counts_against_yield_and_in_the_pareto(api_as, parts):
    figures = api_as("viewer").get(f"{API}records/figures/?first_day=2026-01-01&last_day=2026-03-31").json()
    assert (figures["totals"]["pass_rate"], [group["pass_rate"] for group in figures["groups"]]) == (0.25, [1, 0, 0])
    assert [(each["label"], each["count"]) for each in figures["pareto"]] == [("patches", 2), ("scratches", 1)]


@pytest.mark.parametrize("page", ["", "history/", "charts/", "batches/"])
def test_a_page_makes_no_more_queries_for_more_records(client_as, product, django_assert_max_num_queries, page):
    client, url = client_as("quality"), f"/workshops/hall/quality/{page}"
    recorded(product, result("patches"), batch="first")
    with django_assert_max_num_queries(40) as few:
        client.get(url)
    count = len(few)
    for number in range(6):
        recorded(product, result("patches"), batch=f"C{number}")
    with django_assert_max_num_queries(count):
        assert client.get(url).status_code == 200


def test_a_withdrawn_model_lists_the_parts_that_it_alone_passed(client_as, product, steel_version):
    product.audit_share = 1
    unchecked, checked = recorded(product, part="Unchecked"), recorded(product, part="Seen")
    review(checked, "good")
    withdraw(steel_version, "Misses scratches", None)
    recorded(product, part="Later")
    client = client_as("quality")
    for page in ("quality/products/", f"models/versions/{steel_version.pk}/"):
        assert f"?passed_by={steel_version.pk}" in client.get(f"/workshops/hall/{page}").text
    assert "the parts that people checked" in client.get(f"/workshops/hall/models/versions/{steel_version.pk}/").text
    assert client.get(f"/workshops/hall/quality/history/?passed_by={steel_version.pk}").context["records"] == [
        unchecked
    ]


def tally(product, hours_ago, good, bad):
    fields = {"workshop": product.workshop, "product": product, "station": "gate"}
    time = timezone.now() - timedelta(hours=hours_ago)
    tallies.count([Record(**fields, time=time, verdict="pass")], good)
    tallies.count([Record(**fields, time=time, verdict="fail", label="patches")], bad)


def test_a_bad_hour_alarms_and_shows_on_the_map_until_good_hours_follow(workshop, product, station, live):
    for hours_ago in range(3, 20):
        tally(product, hours_ago, 98 + hours_ago % 2, 2 - hours_ago % 2)
    watching.watch_control(workshop)
    assert not workshop.alarms.exists()
    tally(product, 2, 85, 15)
    for _ in range(2):
        watching.watch_control(workshop)
    alarm = workshop.alarms.get()
    assert (alarm.kind, alarm.subject, alarm.closed) == ("out_of_control", "gate", None)
    assert "15 of 100" in alarm.detail["en"]
    tally(product, 0, 99, 1)
    watching.show_yields(workshop, timezone.now())
    shown = live.run(0.2).snapshot["stations"]["gate"]
    assert shown["state"] == "over" and shown["text"].endswith("%")
    tally(product, 1, 99, 1)
    watching.watch_control(workshop)
    assert workshop.alarms.get(kind="out_of_control").closed


def test_a_station_whose_camera_is_silent_shows_no_yield(product, station):
    recorded(product, station=station)
    assert watching.badge_of(station, timezone.now()) == {"state": "ok", "text": "100%"}
    station.camera = "lens"
    assert watching.badge_of(station, timezone.now())["state"] == "unknown"
