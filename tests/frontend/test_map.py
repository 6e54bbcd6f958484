"""The live map in 2D, in a real browser on a real socket."""

import re
import time

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.waiting import wait_for
from tests.workshops import IN_PRESS, IN_STORE
from twin.layout.plans import edit_plan
from twin.live.cameras import Picture, keep_picture


def open_map(page, site, workshop, people, role="safety", path="?view=2d"):
    site.show(workshop, people)
    site.sign_in(page, role)
    page.goto(f"{site.url}/workshops/hall/{path}")
    expect(page.locator("#map")).to_have_attribute("data-people", str(len(people)))


def label(page, zone):
    return page.locator(f".map-zone[data-zone={zone}]")


def on_screen(page, x, y):
    """Where a point of the fitted floor is. The hall's middle is the stage's, and two labels give the scale."""
    stage, left, right = (
        each.bounding_box() for each in (page.locator(".map-stage"), label(page, "press"), label(page, "store"))
    )
    scale = (right["x"] + right["width"] / 2 - left["x"] - left["width"] / 2) / 6
    return stage["x"] + stage["width"] / 2 + (x - 6) * scale, stage["y"] + stage["height"] / 2 - (y - 4) * scale


def test_a_zone_over_its_limit_alarms_until_safety_staff_raise_the_limit(page, site, workshop):
    open_map(page, site, workshop, IN_STORE[:3])
    store = label(page, "store")
    expect(store).to_contain_text(re.compile(r"Store.*3/5.*OK.*0\.19/m².*Unverified"))
    expect(page.locator("[data-part=people] strong")).to_have_text("3")

    store.click()
    page.get_by_label("Most people allowed").clear()
    page.allowed_errors.append("400")
    page.keyboard.type("1,5\n")
    expect(page.locator(".map-details .errorlist")).to_have_text("must be a whole number")
    page.get_by_label("Most people allowed").fill("２")
    page.keyboard.press("Enter")
    expect(store).to_contain_text(re.compile("3/2.*Over limit"))
    expect(page.locator("[data-part=zone-list] li").first).to_contain_text("Store")
    expect(page.locator("[data-part=alarm-list]")).to_contain_text("Too many people")
    assert_accessible(page)
    page.get_by_label("Switch between light and dark").click()
    assert_accessible(page)

    page.get_by_label("Most people allowed").fill("")
    page.keyboard.press("Enter")
    expect(store).to_have_attribute("data-state", "ok")
    workshop.refresh_from_db()
    assert workshop.plan.zone("store").max_people is None
    page.keyboard.press("Escape")
    expect(page.locator(".map-details")).to_be_hidden()
    expect(store).to_be_focused()


def test_a_viewer_can_click_on_anything_but_change_nothing(page, site, workshop):
    open_map(page, site, workshop, IN_PRESS[:1], "viewer")
    expect(label(page, "press")).to_have_attribute("data-state", "ok")
    details = page.locator(".map-details")

    page.mouse.click(*on_screen(page, *IN_PRESS[0]))
    expect(details).to_contain_text(re.compile(r"Person \d+.*Standing.*Press", re.DOTALL))
    page.mouse.click(*on_screen(page, 4, 4))
    expect(details).to_contain_text(re.compile("Press.*16 m²", re.DOTALL))
    expect(page.get_by_label("Most people allowed")).to_have_count(0)
    page.get_by_role("button", name="Ceiling").click()
    expect(details).to_contain_text(re.compile("Working.*8 m", re.DOTALL))

    name = "<img src=x onerror=alert(1)>"
    edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": (rename(plan.zones[0], name),)}), None)
    expect(label(page, "press")).to_contain_text(name)
    expect(label(page, "store")).to_have_count(0)


def rename(zone, name):
    return zone.model_copy(update={"name": name})


def test_without_fresh_data_nothing_reads_as_safe_and_the_map_comes_back_by_itself(page, site, workshop):
    sockets, cut = [], []

    def relay(socket):
        if not cut:
            socket.connect_to_server()
        sockets.append(socket)

    page.route_web_socket("**/ws/**", relay)
    open_map(page, site, workshop, IN_PRESS[:1])
    press = label(page, "press")
    expect(press).to_have_attribute("data-state", "ok")

    cut.append(True)
    sockets[-1].close()
    expect(page.locator(".map-notice")).to_have_text(re.compile(r"No live data since \d\d:\d\d:\d\d"))
    expect(page.locator(".map-notice")).to_be_visible()
    expect(press).to_contain_text(re.compile(r"\?.*Unknown"))
    expect(page.locator(".map-summary strong")).to_have_text(["?", "?", "?", "?/1"])
    assert_accessible(page)

    cut.clear()
    sockets[-1].close()
    expect(press).to_have_attribute("data-state", "ok")
    expect(page.locator(".map-notice")).to_be_hidden()

    site.show(workshop, [], "dark")
    expect(press).to_have_attribute("data-state", "unknown")
    expect(page.locator("[data-part=people]")).to_contain_text("out of sight")
    expect(page.locator("[data-part=fault-list]")).to_contain_text(re.compile("Ceiling.*Dark"))


def test_pictures_show_with_their_boxes_beside_the_map_and_on_the_camera_wall(page, site, workshop):
    page.set_viewport_size({"width": 390, "height": 800})
    open_map(page, site, workshop, [])
    page.locator(".map-monitor").scroll_into_view_if_needed()
    expect(page.locator(".map-monitor")).to_contain_text("No picture from this camera yet")

    jpeg = cv2.imencode(".jpg", np.full((96, 128, 3), 200, np.uint8))[1].tobytes()
    boxes = [(10, 10, 30, 60, 0.8), (50, 10, 70, 60, 0.7), (90, 10, 110, 60, 0.12)]
    keep_picture("hall", "ceiling", Picture(jpeg, (128, 96), boxes, time.time() - 3600))
    expect(page.locator(".map-monitor canvas")).to_have_attribute("data-boxes", "2")
    expect(page.locator(".map-monitor")).to_contain_text("Last picture")
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="Camera wall").click()
    expect(page.locator(".camera-tile")).to_contain_text("Working")
    assert_accessible(page)
    page.get_by_role("button", name="Ceiling").click()
    expect(page.locator("dialog[open] canvas")).to_have_attribute("data-boxes", "2")


def test_layers_and_saved_views_outlast_a_reload(page, site, workshop):
    open_map(page, site, workshop, IN_PRESS[:1])
    pin = page.get_by_role("button", name="Ceiling")
    place = lambda: pin.evaluate("pin => pin.style.translate")  # noqa: E731
    middle = wait_for(place, "the camera's pin")
    page.get_by_role("application").press("ArrowLeft")
    wait_for(lambda: place() != middle, "the map to pan")
    page.get_by_text("Layers").click()
    page.get_by_label("Density heat map").check()
    page.get_by_text("Views", exact=True).click()
    page.get_by_label("Name of this view").fill("West")
    page.keyboard.press("Enter")

    page.reload()
    expect(page.locator(".map-legend")).to_be_visible()
    wait_for(lambda: place() and pin.bounding_box()["x"] > stage_middle(page) + 30, "the saved view")
    page.get_by_label("Show the whole floor").click()
    wait_for(lambda: pin.bounding_box()["x"] < stage_middle(page), "the whole floor")
    page.get_by_text("Views", exact=True).click()
    page.get_by_label("Delete the view “West”").click()
    expect(page.get_by_role("button", name="West")).to_have_count(0)


def stage_middle(page):
    return page.locator(".map-stage").bounding_box()["width"] / 2


def test_a_display_link_shows_the_wall_with_no_one_signed_in_until_it_is_revoked(page, site, workshop, api_as):
    site.show(workshop, IN_PRESS[:1])
    safety = api_as("safety")
    display = safety.post("/api/v1/workshops/hall/displays/", {"name": "Gate"}).json()
    page.goto(display["url"].replace("http://testserver", site.url) + "?view=2d")
    assert page.url == f"{site.url}/workshops/hall/wall/?view=2d"
    expect(label(page, "press")).to_contain_text("1/2")
    expect(page.get_by_role("link")).to_have_count(1)  # the one that skips to the content
    assert_accessible(page)

    safety.delete(f"/api/v1/workshops/hall/displays/{display['id']}/")
    expect(page.locator(".map-notice")).to_contain_text("revoked")
    expect(label(page, "press")).to_have_attribute("data-state", "unknown")
