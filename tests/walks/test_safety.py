"""From a DXF to an alarm that reached a real broker and was dealt with, by clicks alone."""

import re
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.callers import PASSWORD, user_in
from tests.frontend.camera_steps import add_video_camera, mark
from tests.frontend.editor_steps import EditorPage
from tests.twin.drawings.files import box, dxf_bytes, hall_dxf
from tests.twin.outbox.listeners import Subscriber
from tests.videos import scene, write_video
from tests.waiting import wait_for
from tests.workshops import IN_PRESS
from twin.layout.models import Workshop

FLOOR = box(0, 0, 12, 8)
MARKS = [(0, 0), (12, 0), (12, 8), (0, 8), (4, 0), (7, 0), (6, 4)]


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).click()


def bring_the_drawing(page):
    follow(page, "Add a workshop")
    page.get_by_label("Name").fill("Press shop")
    press(page, "Continue")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files({"name": "一号车间.DXF", "mimeType": "image/vnd.dxf", "buffer": dxf_bytes(hall_dxf())})
    expect(page.get_by_role("dialog")).to_contain_text("12 × 8 m")
    assert_accessible(page)
    page.get_by_role("button", name="Use this drawing").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    EditorPage(page, FLOOR).save()


def add_the_camera(page, truth, folder):
    follow(page, "Next: Add a camera")
    add_video_camera(page, "Ceiling", write_video(folder / "ceiling.mp4", [scene(size_wh=truth.image_size)] * 3))
    expect(page.get_by_role("button", name="Estimate from people")).to_have_count(0)
    pixels = truth.model().project(np.array([(x, y, 0) for x, y in MARKS], float))
    mark(page, list(zip(pixels, MARKS, strict=True)), truth.image_size, FLOOR)
    page.get_by_label("Mounting height").fill("8")
    press(page, "Save")


def draw_the_zone(page):
    follow(page, "Draw a zone")
    editor = EditorPage(page, FLOOR)
    editor.drag((1, 1), (5, 5))
    editor.set("Name", "Press")
    editor.set("Most people allowed", 2)
    editor.save()


def add_the_receiver(page, broker):
    follow(page, "Next: Start a walk test")
    follow(page, "Next: Add a receiver")
    follow(page, re.compile("^MQTT"))
    page.get_by_label("Name", exact=True).fill("Signal lamp")
    page.get_by_label("Broker").fill(broker.host)
    page.get_by_label("Port").fill(str(broker.port))
    press(page, "Save and send a test")
    expect(page.get_by_text("“Signal lamp” accepted the test.")).to_be_visible()
    assert_accessible(page)


@pytest.mark.timeout(900)  # a dozen pages, on a machine that may be busy
def test_safety_staff_go_from_a_drawing_to_a_handled_alarm(page, site, mosquitto, plan, tmp_path):
    truth = plan.cameras[0]  # the twin is never told of it: it only makes the clicks and the boxes
    user_in("safety")
    page.goto(site.url)
    page.get_by_label("User name").fill("safety")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")

    bring_the_drawing(page)
    add_the_camera(page, truth, tmp_path)
    expect(page.locator("#map")).to_be_visible()
    workshop = Workshop.objects.get()
    assert len(workshop.plan.walls) == 5
    real = SimpleNamespace(slug=workshop.slug, plan=plan.model_copy(update={"slug": workshop.slug}))
    site.show(real, IN_PRESS[:2])
    expect(page.locator("#map")).to_have_attribute("data-people", "2")
    draw_the_zone(page)

    with closing(Subscriber(mosquitto)) as broker:

        def told(event):
            messages = broker.documents(f"workshop-twin/press-shop/alarm/{event}")
            return [message["data"] for message in messages if message["data"]["limit"] == 2]

        add_the_receiver(page, mosquitto)
        site.show(real, IN_PRESS[:3])
        [alarm] = wait_for(lambda: told("opened"), "the alarm at the broker")
        assert (alarm["subject"], alarm["peak"], alarm["recording"]) == ("press", 3, True)

        page.get_by_role("region", name="Open alarms").get_by_role("link", name="Too many people: Press").click()
        page.get_by_label("Note", exact=True).fill("Sent one out")
        press(page, "Acknowledge")
        story = page.locator("#alarm-story")
        expect(story).to_contain_text("Sent one out")
        site.show(real, IN_PRESS[:2])
        expect(story).to_contain_text("Ended")
        wait_for(lambda: told("acknowledged") and told("closed"), "the rest of the story at the broker")

    page.get_by_role("navigation", name="Main").get_by_text("Set-up", exact=True).click()
    page.get_by_role("link", name="Set-up guide").click()
    expect(page.locator(".setup-steps > li:not(.done) h2")).to_have_text(["Walk test"])
    assert_accessible(page)
