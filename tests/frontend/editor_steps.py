"""Drives the plan editor as a person would, in the floor's metres."""

import numpy as np
from playwright.sync_api import expect

MARGIN_PX = 72


class EditorPage:
    """``floor`` is what the view was last fitted to."""

    def __init__(self, page, floor):
        self.page, self.floor = page, floor
        self.canvas, self.panel = page.locator("#editor-canvas"), page.locator("#editor-panel")
        expect(self.panel).not_to_be_empty()

    def pixel(self, point):
        box, low, high = self.canvas.bounding_box(), np.min(self.floor, axis=0), np.max(self.floor, axis=0)
        size = np.array([box["width"], box["height"]])
        scale = ((size - 2 * MARGIN_PX) / (high - low)).min()
        return ([box["x"], box["y"]] + size / 2 + (point - (low + high) / 2) * [scale, -scale]).tolist()

    def tool(self, name):
        self.page.get_by_role("group", name="Tools").get_by_role("button", name=name, exact=True).click()

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.pixel(point))

    def drag(self, start, end):
        self.page.mouse.move(*self.pixel(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(end), steps=3)
        self.page.mouse.up()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def set(self, label, value):
        field = self.panel.get_by_label(label, exact=True)
        field.fill(str(value))
        field.press("Enter")

    def save(self):
        self.page.get_by_role("button", name="Save", exact=True).click()
        expect(self.page.locator("#editor-status")).to_have_text("Saved")


def open_editor(page, site, workshop):
    site.sign_in(page, "safety")
    page.goto(f"{site.url}/workshops/{workshop.slug}/plan/")
    return EditorPage(page, workshop.plan.floor)


def choose(page, name, content):
    page.locator("#editor-file").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )
