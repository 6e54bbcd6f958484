import time

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.pasts import raise_alarm, remember
from tests.workshops import IN_PRESS
from twin.history.periods import moment
from twin.layout.plans import create_workshop, edit_plan

START = (int(time.time()) // 86400 - 2) * 86400 + 3600  # 09:00 in the hall


@pytest.fixture
def workshop(transactional_db, plan):
    """Ten minutes with a breach from 09:01:00, a gap, and a minute from 09:15. Today the zone is another."""
    workshop = create_workshop(plan, None, since=moment(START))
    remember(workshop, START, (60, IN_PRESS[:1]), (30, IN_PRESS[:3]), (510, IN_PRESS[:1]))
    remember(workshop, START + 900, (60, IN_PRESS[:2]))
    renamed = plan.zones[0].model_copy(update={"name": "Welding", "max_people": 9})
    edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": (renamed,)}), None)
    return workshop


def test_a_replay_has_the_plan_of_its_time_skips_a_gap_and_can_be_locked(workshop, site, page):
    alarm = raise_alarm(workshop, START + 61, lasted_s=32)
    site.sign_in(page, "safety")
    page.goto(f"{site.url}/workshops/hall/replay/?at={START + 61}&alarm={alarm.pk}&view=2d")
    press, clock, twin = page.locator(".map-zone[data-zone=press]"), page.locator("#clock"), page.locator("#map")
    expect(twin).to_have_attribute("data-people", "1")
    go_to(page, START + 70)
    expect(press).to_have_attribute("data-state", "over")
    expect(press).to_contain_text("3/2")
    expect(press).to_contain_text("Press")
    expect(twin).to_contain_text("Too many people")
    assert_accessible(page)

    page.get_by_role("slider", name="Timeline").press("Shift+ArrowRight")
    expect(clock).to_have_text("09:02:10")
    expect(press).to_have_attribute("data-state", "ok")
    page.get_by_role("button", name="Previous alarm").click()
    expect(clock).to_have_text("09:00:56")

    go_to(page, START + 570)
    page.get_by_role("button", name="60×").click()
    page.get_by_role("button", name="Play").click()
    expect(twin).to_contain_text("There is no replay of this time.")
    page.get_by_role("button", name="Pause").click()
    go_to(page, START + 700)
    expect(press).to_have_attribute("data-state", "unknown")
    page.get_by_role("button", name="Skip the gap").click()
    expect(twin).to_have_attribute("data-people", "2")
    expect(clock).to_have_text("09:15:00")

    page.get_by_role("button", name="Lock…").click()
    page.get_by_label("Reason").fill("Crowding at the press")
    page.get_by_role("button", name="Lock", exact=True).click()
    expect(page.locator("#toasts")).to_contain_text("The period is locked.")
    lock = workshop.history_locks.get()
    assert (lock.start, lock.end, lock.locked_by) == (START, START + 1800, "safety")


def test_the_timeline_seeks_by_pointer_and_a_lost_server_is_told(workshop, site, page):
    site.sign_in(page, "viewer")
    page.goto(f"{site.url}/workshops/hall/replay/?view=2d&at={START + 300}")
    expect(page.locator("#deck")).to_have_attribute("data-state", "shown")
    timeline = page.get_by_role("slider", name="Timeline")
    first = int(timeline.get_attribute("aria-valuemin"))

    page.allowed_errors.append("history/frames")
    page.route("**/history/frames/**", lambda route: route.abort())
    timeline.click(position={"x": timeline.bounding_box()["width"] * (START + 930 - first) / 3600, "y": 40})
    expect(page.locator("#map")).to_contain_text("The server cannot be reached.")
    page.unroute("**/history/frames/**")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#map")).to_have_attribute("data-people", "2")


def go_to(page, time):
    page.get_by_label("Time to go to").fill(f"{moment(time + 8 * 3600):%Y-%m-%dT%H:%M:%S}".removesuffix(":00"))
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.get_by_role("slider", name="Timeline")).to_have_attribute("aria-valuenow", str(time))
