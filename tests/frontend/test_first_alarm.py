"""From an empty database to an alarm at a real broker, all in the browser."""

import re
import time
from contextlib import closing

import httpx
import numpy as np
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.callers import PASSWORD, bearer
from tests.frontend.camera_steps import add_video_camera, calibrate
from tests.frontend.editor_steps import EditorPage
from tests.twin.drawings.files import box, dxf_bytes, hall_dxf
from tests.twin.outbox.listeners import Subscriber
from tests.videos import scene, write_video
from tests.waiting import wait_for
from tests.workshops import IN_PRESS, observations_of
from twin.accounts.users import first_admin_key
from twin.layout.models import Workshop

FLOOR = box(0, 0, 12, 8)
MARKS = [(0, 0), (12, 0), (12, 8), (0, 8), (4, 0), (7, 0), (6, 4)]


def follow_the_guide(page, site, action):
    page.goto(f"{site.url}/workshops/press-shop/setup/")
    page.get_by_role("link", name=action, exact=True).click()


@pytest.mark.timeout(900)  # a dozen pages, on a machine that may be busy
def test_from_an_empty_database_to_an_alarm_at_a_broker(page, site, mosquitto, plan, tmp_path):
    truth = plan.cameras[0]  # the twin is never told of it: it only makes the clicks and the boxes
    page.goto(site.url + reverse("welcome", args=[first_admin_key()]))
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create the admin").click()

    page.get_by_role("main").get_by_role("link", name="Add a workshop").click()
    page.get_by_label("Name").fill("Press shop")
    page.get_by_role("button", name="Continue").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files({"name": "一号车间.DXF", "mimeType": "image/vnd.dxf", "buffer": dxf_bytes(hall_dxf())})
    expect(page.get_by_role("dialog")).to_contain_text("12 × 8 m")
    assert_accessible(page)
    page.get_by_role("button", name="Use this drawing").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    EditorPage(page, FLOOR).save()

    follow_the_guide(page, site, "Add a camera")
    add_video_camera(page, "Ceiling", write_video(tmp_path / "ceiling.mp4", [scene(size_wh=truth.image_size)] * 3))
    pixels = truth.model().project(np.array([(x, y, 0) for x, y in MARKS], float))
    calibrate(page, list(zip(pixels, MARKS, strict=True)), truth.image_size, FLOOR, height_m=8)

    follow_the_guide(page, site, "Draw a zone")
    editor = EditorPage(page, FLOOR)
    editor.drag((1, 1), (5, 5))
    editor.set("Name", "Press")
    editor.set("Most people allowed", 2)
    editor.save()

    with closing(Subscriber(mosquitto)) as broker, httpx.Client(headers=bearer("edge"), trust_env=False) as edge:
        follow_the_guide(page, site, "Add a receiver")
        assert_accessible(page)
        page.get_by_role("link", name=re.compile("^MQTT")).click()
        page.get_by_label("Name", exact=True).fill("Signal lamp")
        page.get_by_label("Broker").fill(mosquitto.host)
        page.get_by_label("Port").fill(str(mosquitto.port))
        page.get_by_role("button", name="Save and send a test").click()
        expect(page.get_by_text("“Signal lamp” accepted the test.")).to_be_visible()
        wait_for(lambda: broker.documents("workshop-twin/test"), "the test message")

        def crowding_alarms():
            seen = [each.model_dump(mode="json") for each in observations_of(plan, IN_PRESS[:3], time.time())]
            edge.post(f"{site.url}/api/v1/workshops/press-shop/observations/", json=seen, timeout=60).raise_for_status()
            opened = broker.documents("workshop-twin/press-shop/alarm/opened")
            return [message for message in opened if message["data"]["limit"] == 2]

        [message] = wait_for(crowding_alarms, "the alarm", every=0.2)

    assert "Press" in message["title"]
    assert (message["data"]["subject"], message["data"]["peak"], message["data"]["recording"]) == ("press", 3, True)
    assert len(Workshop.objects.get().plan.walls) == 5
    page.goto(f"{site.url}/workshops/press-shop/setup/")
    done = page.locator(".setup-steps > li.done h2")
    expect(done).to_contain_text(["Floor plan", "Calibration", "Zones and limits", "Coverage", "Notifications"])
    expect(done.filter(has_text="Walk test")).to_have_count(0)
    assert_accessible(page)
