"""Setting a camera up in the browser, as a user does."""

import numpy as np
from playwright.sync_api import expect

MARGINS_PX = {"#picture": 12, "#plan": 36}


def add_video_camera(page, name, path):
    """From the page that adds a camera to the one that calibrates it."""
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Video file").check()
    page.get_by_label("File", exact=True).set_input_files(path)
    expect(page.get_by_alt_text("The camera's picture")).to_be_visible()
    page.get_by_role("button", name="Add and calibrate").click()
    page.wait_for_url("**/calibrate/")


def on_screen(page, canvas, point, outline):
    """Where a point is in the window, while the canvas shows the whole outline as it does at first."""
    page.locator(canvas).scroll_into_view_if_needed()
    box = page.locator(canvas).bounding_box()
    size, low, high = np.array([box["width"], box["height"]]), np.min(outline, axis=0), np.max(outline, axis=0)
    scale = np.min((size.round() - 2 * MARGINS_PX[canvas]) / (high - low))
    offset = (np.array(point) - (low + high) / 2) * scale * (1, 1 if canvas == "#picture" else -1)
    return ((box["x"], box["y"]) + size / 2 + offset).tolist()


def mark(page, pairs, image_size, floor):
    """``pairs`` are (pixel, floor position); ``floor`` is the plan's outline."""
    expect(page.locator("#picture-state")).to_be_empty()
    for pixel, spot in pairs:
        page.mouse.click(*on_screen(page, "#picture", pixel, [(0, 0), image_size]))
        page.mouse.click(*on_screen(page, "#plan", spot, floor))
