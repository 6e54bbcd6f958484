"""From the first start of `serve` to one's own video on the map, by clicks alone and with no floor plan."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from simulator.bodies import Bodies
from simulator.renderer import Renderer
from simulator.scenery import Scenery
from tests.browser import assert_accessible
from tests.frontend.camera_steps import add_video_camera
from tests.frontend.editor_steps import EditorPage
from tests.scenes import floor
from tests.videos import write_video
from twin.drawings.blank import STAND_IN_FLOOR
from vision.camera import CameraModel

HEIGHT_M = 4.0
CAMERA = CameraModel.looking_at((6, -4, HEIGHT_M), (6, 4, 0), 60, (640, 400))


def three_people_walking_round(path, frames=60):
    renderer = Renderer(Scenery(floor()), CAMERA)
    turns = 2 * np.pi * (np.arange(frames)[:, None] / frames + np.arange(3) / 3)
    places = np.stack([6 + 2.5 * np.cos(turns), 4 + 2.5 * np.sin(turns)], axis=-1)
    return write_video(path, [renderer.render(Bodies.placed(xy), time=at / 5) for at, xy in enumerate(places)], fps=5)


@pytest.mark.timeout(900)  # a real server and a real detector, on a machine that may be busy
def test_a_newcomer_puts_their_own_video_on_the_map(server, page, tmp_path):
    server.start()
    server.create_admin(page)
    main = page.get_by_role("main")
    main.get_by_role("link", name="Add a workshop").click()
    page.get_by_label("Name").fill("My hall")
    page.get_by_label("try a camera or video first").check()
    page.get_by_role("button", name="Continue").click()

    add_video_camera(page, "Door", three_people_walking_round(tmp_path / "门口.mp4"))
    estimate = page.get_by_role("button", name="Estimate from people")
    expect(estimate).to_be_enabled()
    assert_accessible(page)
    estimate.click()

    expect(page.locator("#map")).to_have_attribute("data-people", "3", timeout=180_000)
    expect(page.locator(".map-monitor canvas")).to_have_attribute("data-boxes", re.compile("[1-9]"))
    main.get_by_role("link", name="Draw a zone").click()
    editor = EditorPage(page, STAND_IN_FLOOR)
    editor.drag((-5, -4), (5, 5))
    editor.set("Name", "Middle")
    editor.set("Most people allowed", 1)
    editor.save()

    page.get_by_role("link", name="Live map").click()
    expect(main.get_by_role("link", name="Middle Too many people")).to_be_visible()
    page.get_by_role("navigation", name="Main").get_by_text("Set-up", exact=True).click()
    page.get_by_role("link", name="Set-up guide").click()
    expect(main).to_contain_text("Only estimated, so distances may be far off.")
