"""A manager finds out what happened last night, by clicks alone."""

import datetime as dt
import time
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.inspections import recorded, result
from tests.pasts import raise_alarm, remember, unix
from tests.workshops import IN_PRESS, hall_document
from twin.history.periods import moment
from twin.layout.plans import create_workshop
from twin.plan.files import parse_plan

NIGHT = {"slug": "night", "name": "Night", "start": "22:00", "end": "06:00", "weekdays": list(range(7))}


@pytest.fixture
def plan():
    """In a time zone where it is now about noon, so that last night is over and stays the same night."""
    zone = f"Etc/GMT{time.gmtime().tm_hour - 12:+}"
    return parse_plan(hall_document(shifts=[NIGHT], time_zone=zone))


@pytest.fixture
def workshop(transactional_db, plan):
    return create_workshop(plan, None, since=moment(time.time() - 3 * 86400))


def test_from_last_night_s_report_to_an_alarm_its_replay_and_the_handover(workshop, product, site, page):
    two = unix(f"{dt.datetime.now(ZoneInfo(workshop.time_zone)):%F} 02:00", workshop.time_zone)
    remember(workshop, two, (60, IN_PRESS[:1]), (30, IN_PRESS[:3]), (510, IN_PRESS[:1]))
    remember(workshop, two + 900, (60, IN_PRESS[:2]))
    raise_alarm(workshop, two + 61, lasted_s=32, wait_s=12, acknowledged_by="safety", note="Die change")
    raise_alarm(workshop, two - 86400)
    recorded(product, result("scratches"), "P-night", time=moment(two + 300))
    site.sign_in(page, "viewer")
    page.goto(site.url)

    def follow(name):
        page.get_by_role("link", name=name, exact=True).click()

    follow("Reports")
    follow("Last night")
    alarms = page.get_by_role("list", name="Alarms and faults").get_by_role("listitem")
    expect(alarms).to_have_count(1)
    for words in ("02:01:01", "3 people; the limit is 2.", "safety acknowledged it at 02:01:13", "Die change"):
        expect(alarms).to_contain_text(words)
    expect(page.get_by_role("region", name="By zone")).to_contain_text("32 s")
    expect(page.get_by_text("Inspected: 1. Failed: 1. Pending: 0.")).to_be_visible()
    expect(page.locator(".report-chart canvas")).to_have_count(2)
    assert_accessible(page)

    alarms.get_by_role("link", name="Too many people").click()
    follow("Watch the replay")
    press, clock, twin = page.locator(".map-zone[data-zone=press]"), page.locator("#clock"), page.locator("#map")
    expect(twin).to_have_attribute("data-people", "1")
    expect(clock).to_have_text("02:00:56")
    expect(page.get_by_role("button", name="Lock…")).to_have_count(0)
    page.get_by_role("button", name="Play").click()
    expect(press).not_to_have_attribute("data-state", "ok")
    page.get_by_role("button", name="Pause").click()

    follow("Reports")
    follow("Shift report")
    expect(page.get_by_role("heading", name="Night ·")).to_be_visible()
    expect(alarms).to_contain_text("Die change")
    follow("Previous")
    expect(alarms).to_contain_text("Not acknowledged")
    follow("Next")
    expect(alarms).to_contain_text("Die change")
    with page.expect_download() as download:
        follow("Excel")
    assert download.value.suggested_filename.endswith(".xlsx")
    follow("Heat map and paths")
    expect(page.get_by_label("From", exact=True)).to_have_value(
        f"{moment(two - 4 * 3600).astimezone(workshop.tzinfo):%FT%R}"
    )
    expect(page.locator("#heat")).to_contain_text("in each m²")
    expect(page.locator("#paths .loading")).to_have_count(0)

    follow("Figures")
    page.get_by_role("main").get_by_role("link", name="Quality").click()
    follow("Show them")
    expect(page.get_by_role("row", name="P-night")).to_contain_text("Scratches")
