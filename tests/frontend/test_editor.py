import json

import shapely
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.frontend.editor_steps import choose, open_editor
from tests.twin.drawings.files import box
from twin.operations.edits import set_limits


def saved(editor, workshop):
    editor.save()
    workshop.refresh_from_db()
    return workshop.plan


def test_everything_can_be_drawn_with_the_mouse_and_snaps(page, site, workshop):
    editor = open_editor(page, site, workshop)
    editor.tool("Zone")
    corners = [(1, 5), (5, 5), (5, 6), (2, 6), (2, 7.5), (1, 7.5)]
    editor.click(*[(x + 0.02, y - 0.02) for x, y in corners], corners[0])
    editor.set("Name", "Löt <b>line</b>")
    editor.set("Most people allowed", 3)
    assert_accessible(page)
    editor.tool("Machine")
    editor.drag((8, 6), (10, 7))
    editor.set("Height (m)", "2,4")
    editor.set("Width (m)", 2.5)
    editor.tool("Wall")
    editor.click((6, 0.05), (6, 6), (7, 6))
    editor.keys("Enter")
    editor.tool("Door")
    editor.click((6.05, 2), (5.95, 3))
    editor.tool("Counting line")
    editor.click((5.5, 7), (7.5, 7))
    editor.tool("Workstation")
    editor.click((11, 7))
    plan = saved(editor, workshop)
    zone = plan.zone("lot-b-line-b")
    assert (zone.name, zone.max_people, list(zone.polygon)) == ("Löt <b>line</b>", 3, corners)
    assert (shapely.Polygon(plan.machines[0].polygon).bounds, plan.machines[0].height_m) == ((8, 6, 10.5, 7), 2.4)
    assert [(wall.start, wall.end) for wall in plan.walls] == [((6, 0), (6, 6)), ((6, 6), (7, 6))]
    assert (plan.doors[0].start, plan.doors[0].end, plan.lines[0].end) == ((6, 2), (6, 3), (7.5, 7))
    assert plan.workstations[0].position == (11, 7)

    editor.click((6, 4.5))
    editor.drag((6, 6), (6.5, 5.5))  # the wall that meets it there follows
    editor.click((9, 3))
    editor.drag((9, 1), (9, 0.5))  # a new corner from the middle of an edge
    editor.drag((11, 5), (8, 0.2))
    expect(page.locator("#editor-problems")).to_contain_text("crosses itself")
    editor.keys("Control+z", "Control+z", "Control+y")
    editor.drag((3, 3), (4, 3))  # not selected, so only the view moves
    plan = saved(editor, workshop)
    assert (plan.walls[0].end, plan.walls[1].start) == ((6.5, 5.5), (6.5, 5.5))
    assert plan.zone("store").polygon == ((7, 1), (9, 0.5), (11, 1), (11, 5), (7, 5))
    assert list(plan.zone("press").polygon) == box(1, 1, 5, 5)


def test_the_keyboard_alone_draws_by_typed_dimensions(page, site, workshop):
    editor = open_editor(page, site, workshop)
    editor.canvas.focus()
    editor.keys("z")
    for first, second in (("1", "5,5"), ("4", "0"), ("2", "90")):
        page.keyboard.type(first)
        editor.keys("Tab")
        page.keyboard.type(second)
        editor.keys("Enter")
    editor.keys(*["Shift+ArrowLeft"] * 2, "Space", "Enter")
    expect(editor.panel.get_by_label("Name")).to_be_focused()
    page.keyboard.type("Paint")
    editor.keys("Escape", "ArrowRight", "Control+d", "Delete", "Control+s")
    expect(page.locator("#editor-status")).to_have_text("Saved")
    workshop.refresh_from_db()
    assert [zone.slug for zone in workshop.plan.zones] == ["press", "store", "paint"]
    assert workshop.plan.zone("paint").polygon == ((1.1, 5.5), (5.1, 5.5), (5.1, 7.5), (3.1, 7.5))


def test_a_finger_draws_a_rectangle(browser, site, workshop):
    with browser.new_context(has_touch=True, viewport={"width": 1024, "height": 768}, locale="en") as tablet:
        tablet.set_default_timeout(60_000)
        editor = open_editor(tablet.new_page(), site, workshop)
        editor.tool("Machine")
        editor.page.get_by_role("button", name="Rectangle").tap()
        for corner in ((2, 6), (4, 7)):
            editor.page.touchscreen.tap(*editor.pixel(corner))
        assert list(saved(editor, workshop).machines[0].polygon) == box(2, 6, 4, 7)


def test_work_survives_a_reload_a_failed_save_and_someone_elses_change(page, site, workshop):
    page.allowed_errors += ["409", "ERR_FAILED"]
    page.on("dialog", lambda question: question.accept())
    editor = open_editor(page, site, workshop)
    editor.click((3, 3))
    editor.set("Most people allowed", 4)
    editor.set("Width (m)", 5)
    set_limits(workshop, "press", {"max_people": 1, "no_lone_working": True}, None)
    page.reload()
    expect(page.get_by_text("Your unsaved changes from last time are back.")).to_be_visible()

    page.route("**/drawing/", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Not saved: The server cannot be reached.")).to_be_visible()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("yours is 4, theirs is 1")
    page.get_by_role("button", name="Keep theirs").click()
    expect(page.locator("#editor-status")).to_have_text("Saved")
    workshop.refresh_from_db()
    press = workshop.plan.zone("press")
    assert (press.max_people, press.no_lone_working, list(press.polygon)) == (1, True, box(1, 1, 6, 5))
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()  # or it would bring back the old limit


def test_zones_go_out_and_come_back_as_geojson(page, site, workshop):
    page.allowed_errors.append("400")
    editor = open_editor(page, site, workshop)
    page.get_by_text("Files", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export zones").click()
    zones = json.loads(download.value.path().read_text())
    zones["features"][0]["properties"]["max_people"] = 7
    zones["features"][1]["properties"] = {"name": "STORE!"}  # another name, from which the same slug is made
    choose(page, "zones.geojson", b"{")
    expect(page.get_by_role("dialog")).to_contain_text("Not valid JSON")
    choose(page, "zones.geojson", json.dumps(zones).encode())
    page.get_by_role("button", name="Use these zones").click()
    limits = {zone.slug: zone.max_people for zone in saved(editor, workshop).zones}
    assert limits == {"press": 7, "store": 5, "store-2": None}
