import re

from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.waiting import wait_for
from tests.workshops import IN_PRESS
from twin.alarms.models import Alarm

# Sound as browsers allow it, whatever this one's policy is, with a count of the notes played.
AUDIO = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { window.notes++; start.call(this, at); };
window.AudioContext = class extends AudioContext {
  allowed = false;
  get state() { return this.allowed ? "running" : "suspended"; }
  async resume() { this.allowed = true; this.onstatechange(); }
};
"""


def test_safety_staff_lower_a_limit_hear_the_alarm_and_deal_with_it(site, workshop, page):
    site.show(workshop, IN_PRESS[:2])
    site.sign_in(page, "safety")
    page.add_init_script(AUDIO)
    page.goto(f"{site.url}/workshops/hall/limits/zones/press/")
    banner = page.get_by_role("region", name="Open alarms")
    expect(banner).to_contain_text("No one is notified")
    expect(page.locator("[data-zone-count]")).to_have_text("2Near limit")
    page.get_by_label("Most people allowed", exact=True).fill("1")
    page.get_by_role("button", name="Save").click()

    expect(banner).to_contain_text("Too many people: Press")
    expect(banner).to_contain_text("2 people; the limit is 1.")
    assert_accessible(page)
    assert page.evaluate("window.notes") == 0
    banner.get_by_role("button", name="Sound is blocked").click()
    wait_for(lambda: page.evaluate("window.notes") >= 4, "the siren")
    expect(banner.get_by_role("button", name="Sound is on")).to_be_visible()
    banner.get_by_role("button", name="Silence here").click()
    expect(banner.get_by_role("button", name="Silence here")).to_be_hidden()

    banner.get_by_role("button", name="Acknowledge").click()
    page.get_by_label("What you found").fill("<b>Sent one out</b>")
    page.get_by_role("dialog").get_by_role("button", name="Acknowledge").click()
    wait_for(lambda: Alarm.objects.filter(kind="max_people", acknowledged_by="safety"), "the acknowledgement")
    page.goto(f"{site.url}/workshops/hall/alarms/")
    page.locator("#alarm-list").get_by_role("link", name="Too many people: Press").click()
    expect(page.locator("#alarm-story")).to_contain_text("<b>Sent one out</b>")
    expect(page.get_by_role("link", name="Watch the replay")).to_have_attribute("href", re.compile(r"\?at=\d+&"))
    page.get_by_role("button", name="Mark as false").click()
    expect(page.locator("#alarm-story")).to_contain_text("False alarm")
    assert_accessible(page)

    page.goto(f"{site.url}/workshops/hall/alarms/?kind=max_people")
    expect(banner).to_have_attribute("data-state", re.compile("alarm|acknowledged"))
    site.show(workshop, [])
    expect(page.locator("#alarm-list")).to_contain_text("Ended")
    assert_accessible(page)
    site.stop_engine()
    expect(banner).to_contain_text("Alarms are not being received")


def test_an_alarm_is_shelved_from_its_page_with_a_reason_and_brought_back(client_as, workshop):
    alarm, client = workshop.alarms.create(kind="no_entry", subject="press", name="Press", peak=1), client_as("safety")
    url = f"/workshops/hall/alarms/{alarm.pk}/"
    assert "This field is required" in client.post(url, {"action": "shelve", "minutes": 60}).text
    client.post(url, {"action": "shelve", "minutes": 60, "reason": "Painting"})
    assert re.search("Shelved by safety until .*: Painting", client_as("viewer").get("/workshops/hall/alarms/").text)
    assert (
        "Painting"
        not in client.post(f"/workshops/hall/alarms/shelves/{workshop.shelves.get().pk}/end/", follow=True).text
    )
    assert not Alarm.objects.get().shelved


def test_the_banner_stops_asking_for_a_receiver_once_there_is_one(client_as, api_as, workshop):
    assert "No one is notified" in client_as("viewer").get("/workshops/hall/alarms/").text
    receiver = {"name": "Gate", "kind": "webhook", "settings": {"url": "http://127.0.0.1/", "secret": "a secret"}}
    assert api_as("safety").post("/api/v1/receivers/", receiver).status_code == 201
    assert "No one is notified" not in client_as("viewer").get("/workshops/hall/alarms/").text
