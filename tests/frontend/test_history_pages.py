import time

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.pasts import AISLE, raise_alarm, remember, unix
from tests.workshops import IN_PRESS, hall_document
from twin.history.retention import retention
from twin.layout.plans import edit_plan
from twin.plan.files import parse_plan

HALL = "/workshops/hall/"
NIGHT = {"slug": "night", "name": "Night", "start": "22:00", "end": "06:00", "weekdays": [0, 1, 2, 3, 4]}


@pytest.fixture
def plan():
    return parse_plan(hall_document(shifts=[NIGHT]))


def test_what_if_follows_the_typing(workshop, site, page):
    start = int(time.time()) - 86400
    remember(workshop, start, (20, [AISLE]), (10, IN_PRESS[:3]), (20, []), (30, IN_PRESS), (20, []))
    site.sign_in(page, "safety")
    page.goto(f"{site.url}{reverse('zone_limits', args=['hall', 'press'])}")
    typed = page.locator("#what-if .stat").first
    expect(typed).to_contain_text("2 alarms")
    page.locator("#limits-form [name=max_people]").fill("3")
    expect(typed).to_contain_text("1 alarm")
    assert_accessible(page)


def test_muster_falls_back_to_last_counts_when_the_server_goes_silent(workshop, site, page):
    site.show(workshop, [*IN_PRESS[:2], AISLE])
    site.sign_in(page, "viewer")
    page.goto(f"{site.url}{HALL}muster/")
    expect(page.locator("#total > strong")).to_have_text("3")
    expect(page.locator("[data-area=store]")).to_contain_text("No one seen")
    assert_accessible(page)

    page.allowed_errors.append("/muster/")
    page.route("**/api/**/muster/", lambda route: route.abort())
    expect(page.locator("#total")).to_contain_text("No answer from the server since")
    expect(page.locator("[data-status=clear]")).to_have_count(0)
    expect(page.locator("[data-area=press]")).to_contain_text("Last count: 2 at")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("replay/", "Nothing is recorded yet"),
        ("reports/", "Nothing was counted in this period"),
        ("reports/?start=2026-03-02T10:00&end=2026-03-02T09:00", "The period must end after it starts."),
        ("reports/movement/?start=soon", "Enter a valid date/time."),
        ("reports/?start=0001-01-01T00:00&end=9999-12-31T23:59", "between the years 1970 and 2100"),
        ("reports/shift/?day=2026-03-01&shift=night", "This shift does not start on 2026-03-01."),
        ("reports/shift/", "No alarm was raised."),
    ],
)
def test_a_page_with_nothing_to_show_says_why(workshop, client_as, path, text):
    assert text in client_as("viewer").get(HALL + path).text


def test_a_time_that_comes_twice_is_not_guessed(workshop, client_as):
    edit_plan(workshop, lambda plan: plan.model_copy(update={"time_zone": "Europe/Berlin"}), None)
    assert "ambiguous" in client_as("viewer").get(HALL + "reports/?start=2026-10-25T02:30&end=2026-10-26T00:00").text


def test_a_shift_report_has_its_own_night_in_the_workshops_time(workshop, client_as):
    late = unix("2026-03-07 05:59")
    remember(workshop, late, (60, IN_PRESS[:1]), (60, IN_PRESS))
    raise_alarm(workshop, late + 5, wait_s=3, note="<b>Seen</b>")
    raise_alarm(workshop, late + 65)
    response = client_as("viewer").get(HALL + "reports/shift/?day=2026-03-06&shift=night")
    total = response.context["report"]["total"]
    assert (total["period_s"], total["peak_people"], total["alarms"]) == (8 * 3600, 1, 1)
    assert all(text in response.text for text in ("05:59:05", "&lt;b&gt;Seen", "?day=2026-03-09&amp;shift=night"))
    assert "06:00:05" not in response.text


def test_safety_staff_lock_periods_and_only_an_admin_changes_the_settings(workshop, client_as):
    safety, url = client_as("safety"), HALL + "storage/"
    lock = {"start": "2026-03-02T10:00", "end": "2026-03-02T11:00", "reason": "Near miss"}
    assert "2026-03-02 10:00 – 2026-03-02 11:00" in safety.post(url + "locks/", lock, follow=True).text
    assert workshop.history_locks.get().start == unix("2026-03-02 10:00")
    assert (
        "No period is locked" in safety.post(f"{url}locks/{workshop.history_locks.get().pk}/remove/", follow=True).text
    )

    values = {"positions_days": 30, "totals_days": 365, "max_history_gb": "2,5", "min_free_gb": "1"}
    assert safety.post(url, values).status_code == 403
    assert "at least as long" in client_as("admin").post(url, values | {"totals_days": 7}).text
    client_as("admin").post(url, values)
    assert (retention().positions_days, retention().max_history_gb) == (30, 2.5)
