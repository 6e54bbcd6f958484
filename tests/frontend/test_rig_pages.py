import math
from pathlib import Path

import pytest
from gcodeparser import parse_gcode_lines
from playwright.sync_api import expect

from frontend.forms.rigs import PlanForm
from inspection.quality.models import Record
from inspection.rig.models import Rig, ScanPlan
from simulator.rig.camera import PLANTED
from tests.browser import assert_accessible
from tests.edges import running_edge
from tests.inspection.rig.bench import controller, plan, rig  # noqa: F401
from tests.waiting import wait_for

FIELDS = {
    "Name": "Whole plate",
    "Plate along X (mm)": "400",
    "Plate along Y (mm)": "300",
    "Plate corner at X (mm)": "0",
    "Plate corner at Y (mm)": "0",
}


def test_an_operator_plans_a_scan_and_finds_each_planted_defect_once(page, site, rig, controller, tmp_path):  # noqa: F811
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    site.sign_in(page, "quality")
    site.show(rig.workshop, [])
    with running_edge(site.url, tmp_path):
        page.goto(f"{site.url}/workshops/hall/rigs/")
        page.get_by_role("link", name="Operator's panel").click()
        page.get_by_role("link", name="New scan plan").click()
        for label, value in (FIELDS | {"Plate along X (mm)": "900"}).items():
            page.get_by_label(label, exact=True).fill(value)
        expect(page.locator("#problem")).to_contain_text("outside the soft limits")
        page.get_by_label("Plate along X (mm)").fill("400")
        expect(page.locator("#figures")).to_contain_text("Stops12")
        press("Save")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download G-code").click()
        assert download.value.suggested_filename == "whole-plate.nc"
        assert (
            sum(line.command_str == "M0" for line in parse_gcode_lines(Path(download.value.path()).read_text())) == 12
        )
        page.locator("a.back").click()

        expect(page.locator("#state")).to_have_text("Not homed")
        press("Take control")
        expect(page.get_by_role("button", name="X+")).to_be_disabled()
        press("Home the axes")
        for button, axis, steps in [("X+", "#x", 5), ("Y+", "#y", 4)]:
            for step in range(1, steps + 1):
                press(button)
                expect(page.locator(axis)).to_have_text(f"{10 * step}.000")
        press("Teach the corner")
        press("Teach")
        wait_for(lambda: rig.plans.get(name="Whole plate").layout.origin_mm == (50, 40))

        page.get_by_label("Plate's id").fill("P-<b>1")
        press("Start")
        wait_for(lambda: rig.scans.filter(stops__number=1).exists(), "the first pictures")
        press("Hold")
        expect(page.locator("#scan")).to_contain_text("put it on hold")
        press("Resume")
        wait_for(lambda: rig.scans.get().recorded, "the scan", timeout=200)
        expect(page.get_by_role("link", name="Open the record")).to_be_visible()
        expect(page.locator("#scans")).to_contain_text("Finished")

    cells = [row.split("\t") for row in page.locator("#scan tbody tr").all_inner_texts()]
    found = [(name.split(". ")[1].lower(), float(x), float(y)) for name, x, y, _ in cells]
    assert len(found) == len(PLANTED)
    for kind, *centre, _ in PLANTED:
        assert [name for name, *place in found if math.dist(place, centre) <= 2] == [kind]
    assert (Record.objects.get().verdict, rig.scans.get().part) == ("fail", "P-<b>1")
    assert_accessible(page)
    page.goto("about:blank")
    wait_for(lambda: Rig.objects.get().control.left_s <= 0, "control to end with the page")


@pytest.mark.parametrize("line", ["X120.5 Y80", "120.5 80", "120,5;80", "120.5,80", " 120,5\t80\r\n\r\n", "x120.5y80"])
def test_a_position_is_read_however_it_is_typed(workshop, line):
    sizes = dict.fromkeys(["plate_x", "plate_y", "view_x", "view_y", "origin_x", "origin_y", "overlap", "feed"], 50)
    new = ScanPlan(rig=Rig.objects.create(workshop=workshop, x_max=1, y_max=1))
    form = PlanForm(new, sizes | {"name": "A", "kind": "taught", "taught": line})
    assert form.is_valid() and form.layout.taught == ((120.5, 80),)
    assert "Line 2" in PlanForm(new, form.data | {"taught": "1 2\n1,2,3"}).errors["taught"][0]


def test_safety_staff_add_a_rig_with_sound_limits(client_as, workshop):
    fields = {"name": "Rig", "station": "plate-scanner", "host": "127.0.0.1", "port": 1502, "unit": 1, "timeout_s": 1}
    fields |= {"word_order": "little", "first_register": 100, "settle_s": 1, "max_feed": 900, "jog_feed": 90}
    fields |= {"x_min": 0, "x_max": 9, "y_min": -9, "y_max": 0, "stop_code": 0}
    client, url = client_as("safety"), "/workshops/hall/rigs/add/"
    wrong = client.post(url, fields | {"y_max": -9, "stop_code": 3, "jog_feed": 901})
    assert wrong.context["form"].errors.keys() == {"y_max", "stop_code", "jog_feed"}
    assert "is not set up" in client.post(url, fields, follow=True).text
    assert (Rig.objects.get().connection["word_order"], Rig.objects.get().y_up) == ("little", False)
    assert "No inspection station is free" in client.get(url).text
