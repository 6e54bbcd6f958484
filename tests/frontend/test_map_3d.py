"""The map in 3D, and what it does where WebGL is missing or fails."""

import base64
import json
import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.frontend.test_map import label, open_map
from tests.waiting import wait_for
from tests.workshops import IN_PRESS, IN_STORE, hall_document
from twin.layout.assets import store_asset
from twin.plan.files import parse_plan

COUNT_DRAWS = """
const gl = WebGL2RenderingContext.prototype;
let calls = 0, most = 0;
for (const name of ["drawArrays", "drawElements", "drawElementsInstanced"]) {
  const draw = gl[name];
  gl[name] = function (...given) {
    calls++;
    if (name.endsWith("Instanced")) most = Math.max(most, given[4]);
    queueMicrotask(() => { if (calls) window.drawn = { calls, instances: most }; calls = most = 0; });
    return draw.apply(this, given);
  };
}
"""
MAGENTA, ORANGE = (255, 0, 255), (0, 128, 255)  # blue, green, red


def magenta_slab():
    """A glTF model: one unlit triangle, a metre above the floor's far side."""
    corners = np.array([[1, 1, -6], [5, 1, -6], [3, 1, -8]], "<f4")
    data = "data:application/octet-stream;base64," + base64.b64encode(corners.tobytes()).decode()
    paint = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}, "extensions": {"KHR_materials_unlit": {}}}
    span = {"min": corners.min(0).tolist(), "max": corners.max(0).tolist()}
    model = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [paint],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", **span}],
        "bufferViews": [{"buffer": 0, "byteLength": corners.nbytes}],
        "buffers": [{"uri": data, "byteLength": corners.nbytes}],
    }
    return json.dumps(model).encode()


@pytest.fixture
def plan():
    picture = cv2.imencode(".png", np.full((8, 8, 3), ORANGE, np.uint8))[1].tobytes()
    return parse_plan(
        hall_document(
            walls=[{"start": [0, 8], "end": [12, 8]}],
            machines=[{"slug": "saw", "name": "Saw", "polygon": [[5.5, 0], [6.5, 0], [6.5, 1], [5.5, 1]]}],
            workstations=[{"slug": "qc", "name": "Final check", "position": [2, 2.5], "kind": "inspection"}],
            backdrop={"asset": store_asset("hall", picture), "top_left": [8, 8], "size_m": [4, 2]},
            hall_model={"asset": store_asset("hall", magenta_slab())},
        )
    )


def middle_of(page, bgr):
    """Where on the stage this colour is, as shares of its width and height; None when it is not there."""
    shot = cv2.imdecode(np.frombuffer(page.locator(".map-stage").screenshot(), np.uint8), cv2.IMREAD_COLOR)
    rows, columns = np.nonzero(np.abs(shot.astype(int) - bgr).max(2) < 75)
    return (columns.mean() / shot.shape[1], rows.mean() / shot.shape[0]) if len(rows) > 200 else None


def test_the_3d_map_draws_the_hall_and_its_people_and_outlives_a_graphics_reset(page, site, workshop):
    page.set_viewport_size({"width": 900, "height": 560})
    page.add_init_script(COUNT_DRAWS)
    open_map(page, site, workshop, IN_PRESS[:1])
    page.get_by_role("button", name="3D").click()
    expect(page.locator("#map")).to_have_attribute("data-view", "3d")
    slab = wait_for(lambda: middle_of(page, MAGENTA), "the hall model")
    backdrop = wait_for(lambda: middle_of(page, ORANGE), "the floor plan")
    assert slab[0] < 0.5 < backdrop[0] and max(slab[1], backdrop[1]) < 0.5
    expect(page.get_by_role("button", name="Final check: 1")).to_be_visible()

    expect(label(page, "press")).to_have_attribute("data-state", "ok")
    for_one = wait_for(lambda: page.evaluate("drawn.instances === 1 && drawn.calls"), "one figure")
    site.show(workshop, IN_PRESS[:1] + IN_STORE)
    wait_for(lambda: page.evaluate("calls => drawn.instances === 5 && drawn.calls <= calls", for_one), "five figures")

    stage = page.locator(".map-stage").bounding_box()
    page.mouse.click(stage["x"] + stage["width"] * 0.63, stage["y"] + stage["height"] * 0.56)
    expect(page.locator(".map-details h2")).to_have_text(re.compile("Store|Person"))
    page.keyboard.press("Escape")

    page.evaluate("""() => {
      const context = document.querySelector(".map-canvas canvas").getContext("webgl2");
      window.reset = context.getExtension("WEBGL_lose_context");
      reset.loseContext();
    }""")
    expect(page.locator("#map")).to_have_attribute("data-view", "2d")
    page.evaluate("reset.restoreContext()")
    expect(page.locator("#map")).to_have_attribute("data-view", "3d")
    wait_for(lambda: middle_of(page, MAGENTA), "the hall model again")
    site.stop_engine()  # a still scene leaves the processor to the check
    expect(page.locator("#map")).to_have_attribute("data-status", "suspended")
    assert_accessible(page)


def test_without_webgl_the_map_stays_in_2d_and_says_why(page, site, workshop):
    page.add_init_script("""
      const getContext = HTMLCanvasElement.prototype.getContext;
      HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return kind === "2d" ? getContext.call(this, kind, options) : null;
      };
    """)
    open_map(page, site, workshop, IN_PRESS[:1], path="")
    page.get_by_role("button", name="3D").click()
    expect(page.locator("#toasts")).to_contain_text("no WebGL")
    expect(page.get_by_role("button", name="2D")).to_have_attribute("aria-pressed", "true")
    expect(label(page, "press")).to_contain_text("1/2")
    x, y = wait_for(lambda: middle_of(page, ORANGE), "the floor plan")
    assert x > 0.5 > y
