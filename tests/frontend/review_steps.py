"""What a reviewer does on the canvas, for browser tests. Points are pixels of the picture; shapes count from 1."""

import re

from playwright.sync_api import expect

MARGIN_PX = (16, 56)  # round a fitted picture
STEADY = """async () => {
    document.querySelector("#alarm-banner")?.style.setProperty("display", "none");
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""


def canvas(page):
    return page.locator("#review-canvas")


def wait_for_item(page, item=None):
    """Until the canvas shows this item, or any, and can take an answer."""
    expect(canvas(page)).to_have_attribute("data-item", re.compile(r"\d") if item is None else str(item.pk))
    expect(page.locator("#review-submit")).to_be_enabled()
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def open_item(page, site, item):
    page.goto(f"{site.url}/workshops/{item.workshop.slug}/review/{item.pk}/")
    wait_for_item(page, item)


def start_reviewing(page):
    """From the queue's page."""
    page.get_by_role("link", name="Start reviewing").click()
    wait_for_item(page)


def shape_rows(page):
    return page.locator("#review-shapes > li")


def on_screen(page, size_wh, point):
    """While the whole picture is shown, as it is at first."""
    # An alarm that came or went would move the canvas between this measurement and the click.
    page.evaluate(STEADY)
    box = canvas(page).bounding_box()
    sides = (box["width"], box["height"])
    scale = min((side - 2 * margin) / size for side, margin, size in zip(sides, MARGIN_PX, size_wh, strict=True))
    return tuple(box[axis] + sides[i] / 2 + (point[i] - size_wh[i] / 2) * scale for i, axis in enumerate("xy"))


def drag(page, size_wh, start, end):
    page.mouse.move(*on_screen(page, size_wh, start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, size_wh, end), steps=2)
    page.mouse.up()


def draw_box(page, size_wh, box):
    page.get_by_role("button", name="Add a box").click()
    drag(page, size_wh, box[:2], box[2:])


def draw_polygon(page, size_wh, corners):
    page.get_by_role("button", name="Add an outline").click()
    for corner in [*corners, corners[0]]:
        page.mouse.click(*on_screen(page, size_wh, corner))


def reject(page, number=None):
    """Say that this box, or the one asked about, is not its class."""
    row = shape_rows(page).nth(number - 1) if number else page.locator("#review-shapes > li[aria-current]")
    row.locator(".review-verdict > button").last.click()


def choose_class(page, title):
    """For the whole picture where the task labels those, else for the selected shape."""
    page.locator("#review-classes").get_by_role("button", name=title, exact=True).click()


def submit(page):
    """Returns once the server has taken the answer."""
    with page.expect_response(lambda response: "/submit/" in response.url) as answer:
        page.locator("#review-submit").click()
    assert answer.value.ok, answer.value.text()
