"""From a coat on a stand to its suppression, as the safety role goes through it."""

import threading
import time

import pytest
from playwright.sync_api import expect

from hitl.people.models import Tuning, slot_of
from hitl.review.queue import open_items
from tests.browser import assert_accessible
from tests.films import COAT, Shot, walk
from tests.frontend import review_steps
from tests.scenes import WEST, floor
from tests.waiting import wait_for
from twin.live.cameras import keep_picture, receive


@pytest.fixture
def plan():
    return floor(WEST, simulated=True)


@pytest.fixture
def crew(site, workshop):
    """The camera films the coat in real time, with whoever is put in this list: a place for each time."""
    people, stop = [], threading.Event()

    def film(plan):
        while not stop.wait(0.2):
            now = time.time()
            shot = Shot(plan, "west", [place(now) for place in people], [COAT], now)
            receive(plan.slug, [shot.observation()], time.time())
            keep_picture(plan.slug, "west", shot.picture())

    thread = threading.Thread(target=film, args=[workshop.plan])
    thread.start()
    yield people
    stop.set()
    thread.join()


def test_a_coat_is_queued_rejected_and_no_longer_counted(site, workshop, crew, page):
    Tuning.objects.create(workshop=workshop, suspect_frames=10, fit_automatically=False, audit_percent=0)
    home, count = f"{site.url}/workshops/floor", page.locator('[data-part="people"] strong')
    site.sign_in(page, "safety")
    page.goto(f"{home}/?view=2d")
    expect(count).to_contain_text("1")

    wait_for(open_items(slot_of(workshop)).filter(reason="suspect").exists, "the coat to be queued")
    page.goto(f"{home}/review/")
    review_steps.start_reviewing(page)
    review_steps.reject(page)
    review_steps.submit(page)

    page.goto(f"{home}/?view=2d")
    expect(count).to_contain_text("0")
    page.get_by_role("button", name="Suppressed false detection").click()
    crew.append(walk((6, 1), (5.9, 4), time.time()))
    expect(page.get_by_text("Paused", exact=True)).to_be_visible()
    expect(count).to_contain_text("1")
    crew.clear()

    page.get_by_role("link", name="Suppressions").click()
    expect(page.get_by_text("Confirmed by safety")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Count it again").click()
    expect(page.get_by_role("cell", name="Undone · safety")).to_be_visible()

    page.goto(f"{home}/cameras/west/")
    expect(page.get_by_text("Not fitted yet")).to_be_visible()
    page.get_by_role("button", name="This is wrong").click()
    expect(page.get_by_role("link", name="Correct it now")).to_be_visible()
    page.get_by_role("link", name="Correct it now").click()
    review_steps.wait_for_item(page, open_items(slot_of(workshop)).get(reason="reported"))

    page.goto(f"{home}/detector/")
    page.get_by_role("button", name="Fit now").click()
    expect(page.get_by_text("frames with people")).to_be_visible()
    assert_accessible(page)
