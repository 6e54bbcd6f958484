import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.frontend.editor_steps import choose, open_editor
from tests.twin.drawings.files import encoded, glb
from twin.drawings.blank import new_plan


@pytest.fixture
def plan(db):
    return new_plan("Hall", "UTC", None)


def test_a_pdf_is_scaled_by_two_points_and_a_model_placed_on_it(page, site, workshop):
    editor = open_editor(page, site, workshop)
    choose(page, "plan.pdf", encoded(Image.new("RGB", (300, 200), "white"), "PDF"))
    page.get_by_label("Distance (m)").fill("15")
    page.get_by_role("button", name="Use this picture").click()
    expect(page.get_by_role("dialog")).to_contain_text("Click two points on the picture")
    assert_accessible(page)
    frame = page.get_by_role("dialog").locator("canvas").bounding_box()
    width_px = min(frame["width"] - 48, (frame["height"] - 48) * 1.5)
    for side in (-1, 1):  # half of the sheet's width apart
        page.mouse.click(frame["x"] + frame["width"] / 2 + side * width_px / 4, frame["y"] + frame["height"] / 2)
    page.get_by_role("button", name="Use this picture").click()

    choose(page, "hall.glb", glb())
    editor.set("Angle (°)", 90)
    page.get_by_role("button", name="Centre").click()
    editor.save()
    workshop.refresh_from_db()
    plan = workshop.plan
    assert plan.backdrop.size_m == pytest.approx((30, 20), rel=0.01)
    assert np.ptp(plan.floor, axis=0) == pytest.approx(plan.backdrop.size_m, abs=0.01)
    # Turned, the triangle reaches 4 m to the left of its origin and 6 m above it.
    assert (plan.hall_model.rotation_deg, plan.hall_model.origin) == (90, pytest.approx((17, 7), abs=0.2))
