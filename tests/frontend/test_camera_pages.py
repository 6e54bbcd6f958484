import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.frontend.camera_steps import add_video_camera, mark, on_screen
from tests.ports import free_port
from tests.videos import scene, write_video
from tests.waiting import wait_for
from tests.workshops import IN_PRESS
from twin.live.snapshots import current_snapshot
from vision.camera import CameraModel

SIZE = (640, 480)
SLANTED = CameraModel.looking_at((-3, -2, 6), (6, 4, 0), 75, SIZE)
SPOTS = [(1, 1), (11, 1), (11, 7), (1, 7), (6, 3), (4, 6)]
PAIRS = list(zip(SLANTED.project([(*spot, 0) for spot in SPOTS]), SPOTS, strict=True))


@pytest.fixture
def hall(site, workshop, page):
    site.sign_in(page, "safety")
    return f"{site.url}/workshops/hall/"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_video_is_uploaded_and_calibrated_by_clicks_with_a_mistake_mended(hall, page, workshop, tmp_path):
    page.goto(f"{hall}cameras/+add/")
    add_video_camera(page, "Dock", write_video(tmp_path / "dock.mp4", [scene(size_wh=SIZE)] * 3))
    floor, verdict, points = workshop.plan.floor, page.locator("#verdict"), page.locator("#pairs li")

    mark(page, [(pixel, (12 - x, y)) for pixel, (x, y) in PAIRS[:4]], SIZE, floor)
    expect(verdict).to_contain_text("mirror image")
    expect(button(page, "Save")).to_be_disabled()
    button(page, "Clear the points").click()
    page.keyboard.press("Control+z")
    expect(points).to_have_count(4)
    button(page, "Redo").click()

    mark(page, [*PAIRS[:5], (PAIRS[5][0], (4.4, 6))], SIZE, floor)
    expect(points.nth(5)).to_contain_text("Worst")
    page.mouse.move(*on_screen(page, "#plan", (4.4, 6), floor))
    page.mouse.down()
    page.mouse.move(*on_screen(page, "#plan", SPOTS[5], floor), steps=3)
    page.mouse.up()
    expect(verdict).to_contain_text("6.0 m")

    page.locator("#plan").press("Enter")
    expect(points.nth(6)).to_contain_text("6.00, 4.00")
    page.keyboard.press("Shift+ArrowUp")
    expect(points.nth(6)).to_contain_text("6.00, 4.01")
    page.keyboard.press("Delete")
    expect(points).to_have_count(6)
    page.get_by_label("Mounting height").fill("6,0")
    expect(button(page, "Save")).to_be_enabled()
    assert_accessible(page)
    button(page, "Save").click()

    expect(page.get_by_role("row", name="Dock")).to_contain_text("Recording")
    expect(page.get_by_role("row", name="Dock")).to_contain_text("Offline")
    assert_accessible(page)
    workshop.refresh_from_db()
    placed = workshop.plan.camera("dock").model().to_floor([pixel for pixel, _ in PAIRS])
    assert placed == pytest.approx(np.array(SPOTS), abs=0.1)
    assert workshop.camera_links.get(slug="dock").reference


def test_a_camera_that_does_not_answer_is_explained_and_can_be_saved_edited_and_removed(hall, page, workshop):
    url = f"rtsp://127.0.0.1:{free_port()}/main"
    page.goto(f"{hall}cameras/+add/")
    page.get_by_label("Address").fill(url.replace("://", "://admin:s3cret@"))
    page.get_by_label("Name", exact=True).fill("<b>Dock</b>")
    expect(page.get_by_label("Address")).to_have_value(url)
    button(page, "Add and calibrate").click()
    expect(page.locator("#test-result")).to_contain_text("the connection was refused")
    assert_accessible(page)
    page.allowed_errors.append("400")
    button(page, "Save anyway").click()
    expect(page.locator("#picture-state")).to_contain_text("the connection was refused")
    photo = {"name": "saved.png", "mimeType": "image/png", "buffer": cv2.imencode(".png", scene())[1].tobytes()}
    page.locator("#photo").set_input_files(photo)
    expect(page.locator("#picture-state")).to_be_empty()

    page.goto(f"{hall}cameras/")
    page.get_by_role("link", name="<b>Dock</b>").click()
    assert "s3cret" not in page.content()
    page.get_by_label("Frames analysed").fill("2,5")
    button(page, "Save").click()
    page.get_by_role("link", name="<b>Dock</b>").click()
    expect(page.get_by_label("Frames analysed")).to_have_value("2.50")
    assert workshop.camera_links.get(slug="bdockb").source == url.replace("://", "://admin:s3cret@")
    page.once("dialog", lambda question: question.accept())
    button(page, "Remove").click()
    expect(page.get_by_text("The camera is removed.")).to_be_visible()
    assert workshop.camera_links.count() == 1


def test_a_walk_test_on_a_phone_verifies_a_zone_until_its_camera_moves(hall, site, page, workshop, monkeypatch):
    for name, seconds in {"conduct.LEAD_S": 0, "conduct.HOLD_S": 600, "results.SHORTEST_POSE_S": 0.1}.items():
        monkeypatch.setattr(f"twin.walktests.{name}", seconds)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{hall}coverage/")
    press = page.get_by_role("row", name="Press")
    expect(press.get_by_text("Covered", exact=True)).to_be_visible()
    page.get_by_label("Include Ceiling").uncheck()
    expect(press).to_contain_text("100%")
    assert_accessible(page)
    press.get_by_role("link", name="Run the walk test").click()

    site.show(workshop, IN_PRESS[:1])
    for action, people, shown in (
        ("Start walking", IN_PRESS[:1], "Seen"),
        ("Crouch here", IN_PRESS[:1], "Seen"),
        ("Lie down here", [], "Lost"),
    ):
        button(page, action).click()
        site.show(workshop, people)
        expect(page.locator("#walk-state")).to_have_text(shown)
        button(page, "Stop").click()
    expect(page.get_by_text("Someone lying down was lost")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Note").fill("Workers here wear fall alarms.")
    button(page, "Sign off").click()
    expect(page.locator("#walk-badge")).to_have_text("Verified")
    wait_for(lambda: current_snapshot(workshop)["zones"]["press"].get("verified"), "the snapshot to say so")

    site.show(workshop, [], status="moved")
    expect(page.locator("#walk-standing")).to_contain_text("“Ceiling” has moved")
