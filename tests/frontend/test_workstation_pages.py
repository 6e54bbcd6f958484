"""From a bare workstation to an alarm on the map, with a real edge, trainer and recogniser."""

import re

import pytest
from playwright.sync_api import expect

from simulator.benches.films import film
from tests.benches import plan_with_bench
from tests.browser import assert_accessible
from tests.edges import running_edge
from tests.waiting import wait_for
from twin.workstations.models import Bench

WHOLE_CYCLE = "simulator:assembly-bench/take-part:1.5,cut:1.5,put-down:1.5"
WITHOUT_CUT = "simulator:assembly-bench/take-part:1.5,put-down:1.5"
STEPS = ("Take part", "Cut", "Put down")
CLIP_S = 18


@pytest.fixture
def plan():
    return plan_with_bench(WITHOUT_CUT, simulated=True)


@pytest.fixture(autouse=True)
def _brief_and_prompt(monkeypatch):
    monkeypatch.setattr("vision.actions.trainer.LEAST_STEPS", 60)


def drag(page, target, start, end):
    """Between two places, as shares of the element."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    for (x, y), then in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
        then()


def set_up(page):
    page.get_by_role("link", name="Choose a camera").click()
    page.get_by_label("Camera", exact=True).select_option(label="Close")
    expect(page.locator("#view canvas")).not_to_have_attribute("width", "640")
    drag(page, page.locator("#view"), (0.05, 0.02), (0.95, 0.98))
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#advice")).to_contain_text("The view is good")
    assert Bench.objects.get().region == pytest.approx([0.05, 0.02, 0.95, 0.98], abs=0.01)
    assert_accessible(page)


def record_and_discard(page):
    page.get_by_role("link", name="Next: teach it").click()
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#clips progress")).not_to_have_attribute("value", re.compile(r"^0(\.\d*)?$"))
    page.get_by_role("button", name="Stop and keep").click()
    expect(page.get_by_role("link", name="Mark actions")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name=re.compile("^Delete")).click()
    expect(page.get_by_text("No clips yet.")).to_be_visible()


def mark(page):
    """Each 6 s of the clip is idle and then the three steps."""
    page.get_by_role("link", name="Mark actions").click()
    expect(page.locator("video")).to_have_js_property("videoWidth", 480)
    lane, marks = page.locator("#track .stations-lane"), page.locator("#marks li")
    drag(page, lane, (1.5 / CLIP_S, 0.5), (2.5 / CLIP_S, 0.5))
    drag(page, lane, (2.5 / CLIP_S, 0.5), (3 / CLIP_S, 0.5))
    expect(marks).to_have_text(["Take part1.5–3.0"])
    page.keyboard.press("Delete")
    expect(marks).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(marks).to_have_count(1)
    for key in ("4", "Shift+ArrowRight", *["ArrowRight"] * 5, "0"):
        page.keyboard.press(key)
    expect(marks.last).to_have_text("Cut3.0–4.5")
    ruler = page.locator(".teaching-ruler").bounding_box()
    for beat, key in enumerate(("1450" * (CLIP_S // 6))[2:], start=3):
        page.mouse.click(ruler["x"] + min(0.999, 1.5 * beat / CLIP_S) * ruler["width"], ruler["y"] + 10)
        page.keyboard.press(key)
    expect(marks).to_have_count(CLIP_S // 2)
    assert_accessible(page)
    page.get_by_role("link", name="Done").click()


def teach(page, clip, work):
    page.get_by_role("button", name="Assembly").click()
    expect(page.locator(".teaching-chips li")).to_have_count(5)
    expect(page.get_by_role("button", name="Train now")).to_be_disabled()
    page.locator("#files").set_input_files(clip)
    expect(page.get_by_text("Converting…")).to_be_visible()
    work()
    mark(page)
    page.get_by_label("Network").select_option(label="GRU on joints alone")
    page.get_by_role("button", name="Train now").click()
    expect(page.locator(".run-progress")).to_be_visible()
    work()
    truth, predicted = (page.locator("#comparisons .stations-lane").nth(lane) for lane in (0, 1))
    expect(truth).to_contain_text("Put down")
    expect(predicted).to_contain_text(re.compile("|".join(STEPS)))
    assert_accessible(page)
    page.get_by_role("button", name="Deploy v1").click()


def write_procedure(page):
    page.get_by_role("link", name="Next: write the procedure").click()
    for step in ("Take part", "Put down", "Cut"):
        page.locator("#adders").get_by_role("button", name=step).click()
    page.get_by_role("button", name="Move up").last.click()
    page.get_by_label("Longest time (s)").first.fill("60,5")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    steps = wait_for(lambda: Bench.objects.get().procedure.steps, "the procedure")
    assert (tuple(step.action for step in steps), steps[0].most_s) == (STEPS, 60.5)
    expect(page.get_by_text("Saved. It applies now.")).to_be_visible()


def test_a_taught_workstation_raises_an_alarm_on_the_map_for_a_step_left_out(page, site, workshop, work, tmp_path):
    film(WHOLE_CYCLE, clip := tmp_path / "cycles.mp4", CLIP_S)
    site.show(workshop, [])
    site.sign_in(page, "quality")
    with running_edge(site.url, tmp_path / "edge"):
        page.goto(f"{site.url}/workshops/hall/workstations/")
        set_up(page)
        record_and_discard(page)
    teach(page, clip, work)
    write_procedure(page)

    with running_edge(site.url, tmp_path / "edge"):
        page.goto(f"{site.url}/workshops/hall/?view=2d")
        expect(page.get_by_text("Step skipped: Bench 1").first).to_be_visible()
        pin = page.locator(".map-pin.station.over")
        expect(pin).to_have_attribute("aria-label", re.compile("Step [13] of 3"))
        pin.dispatch_event("click")
        page.get_by_role("link", name="Workstation's page").click()
        expect(page.locator("#view .bones")).to_have_attribute("d", re.compile("^M"))
        expect(page.locator("#timeline")).to_contain_text("Actions")
        assert_accessible(page)

    page.get_by_role("link", name="“Cut” was skipped.").last.click()
    expect(page.locator("#steps [data-state=skipped]")).to_contain_text("Cut")
    assert_accessible(page)
