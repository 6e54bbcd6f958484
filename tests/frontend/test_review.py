"""The queue, the canvas and the library in a real browser."""

import pytest
from playwright.sync_api import expect

from hitl.review.models import Item, Labelled, Visit
from hitl.review.queue import Question, offer
from hitl.review.reviewing import claim
from hitl.review.samples import Capture, samples_of
from hitl.review.shapes import Shape
from tests.browser import assert_accessible
from tests.frontend import review_steps as steps
from tests.reviews import SIZE, frame, jpeg, person
from tests.waiting import wait_for


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def near(*values):
    return pytest.approx(values, abs=1.5)


def test_a_reviewer_works_through_the_queue_by_mouse_and_by_keyboard(site, page, tasks):
    shapes = [person(20), person(100, focus=True, ref="coat"), person(260)]
    capture = Capture(frame(1), "ceiling", shapes=shapes, neighbours=[(-1, jpeg(2))])
    first = offer(tasks.people, capture, Question("suspect", 0.9, note="<b>a coat?</b>"))
    taken, second, third = (offer(tasks.people, Capture(frame(n)), Question("doubt", 1 / n)) for n in (2, 3, 4))
    claim(taken, "bo")
    site.sign_in(page, "safety")
    page.goto(f"{site.url}/workshops/hall/review/")
    expect(page.locator(".review-card").first).to_contain_text("<b>a coat?</b>")
    with page.expect_request(f"**/samples/{second.sample_id}/picture/"):  # loaded ahead
        steps.start_reviewing(page)

    steps.reject(page)
    steps.draw_box(page, SIZE, (170, 30, 200, 90))
    steps.drag(page, SIZE, (185, 60), (195, 70))
    steps.drag(page, SIZE, (210, 100), (230, 150))
    press(page, "3 Delete Control+z Control+y ,")
    expect(page.locator("#review-hint")).to_contain_text("neighbouring frame")
    page.reload()
    steps.wait_for_item(page, first)
    expect(page.get_by_text("Your unfinished changes are back.")).to_be_visible()
    wait_for(lambda: Visit.objects.filter(item=first, draft__isnull=False).exists(), "the draft on the server")
    assert_accessible(page)
    steps.submit(page)
    untouched, coat, drawn = tasks.submissions[0].sample.shapes
    assert (untouched, coat.ref, coat.negative, drawn.box) == (person(20), "coat", True, near(180, 40, 230, 150))

    steps.wait_for_item(page, second)
    press(page, "s")
    steps.wait_for_item(page, third)
    press(page, "b Space Shift+ArrowRight Shift+ArrowDown Space e Shift+ArrowLeft Escape Shift+ArrowUp x x Enter")
    expect(page.get_by_text("1 more is with another reviewer")).to_be_visible()
    ((x1, y1, x2, y2),) = [shape.box for shape in tasks.submissions[1].sample.shapes]
    half = 160 - x1  # of the cursor's step, by which a selected thing moves
    assert (half > 3, (y1, x2, y2)) == (True, near(100 - half, 160 + 2 * half, 100 + half))

    page.get_by_role("button", name="Review the 1 that you skipped").click()
    steps.wait_for_item(page, second)
    Item.objects.filter(pk=second.pk).update(claimed_by="bo")
    page.allowed_errors.append("409")
    press(page, "Enter")
    expect(page.get_by_text("bo is working on this one.")).to_be_visible()
    press(page, "r")
    expect(page.locator("#review-reason")).to_have_text("Reopened")
    expect(steps.shape_rows(page)).to_have_count(1)


def test_pictures_are_added_outlined_exported_and_deleted_and_steel_is_classed_by_touch(site, page, tasks):
    site.sign_in(page, "admin")
    page.goto(f"{site.url}/workshops/hall/samples/?task=tools")
    page.allowed_errors.append("400")
    files = {"bench.jpg": jpeg(), "cut.jpg": b"oops"}
    page.set_input_files("#samples-pictures", [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
    expect(page.get_by_text("cut.jpg: not a JPEG")).to_be_visible()
    page.get_by_role("link", name="Label them now").click()
    steps.wait_for_item(page)
    steps.draw_polygon(page, SIZE, [(40, 40), (200, 40), (120, 160)])
    steps.drag(page, SIZE, (120, 40), (120, 10))
    page.get_by_label("New class").fill("spanner")
    press(page, "Enter")
    expect(page.get_by_label("Class of 1")).to_have_value("spanner")
    steps.submit(page)
    (outline,) = samples_of(tasks.tools).get().shapes
    assert (outline.label, sum(outline.polygon, ())) == ("spanner", near(40, 40, 120, 10, 200, 40, 120, 160))

    page.goto(f"{site.url}/workshops/hall/samples/?task=tools&labelled=person")
    page.get_by_role("button", name="spanner × 1").click()
    steps.wait_for_item(page)
    press(page, "n 1 Enter")
    expect(page.get_by_role("button", name="driver × 1")).to_be_visible()
    assert_accessible(page)
    page.locator("summary", has_text="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="YOLO").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Select all on this page").check()
    page.get_by_role("button", name="Delete selected").click()
    expect(page.get_by_text("1 sample was deleted.")).to_be_visible()
    page.set_input_files(
        "#samples-zip", {"name": "a.zip", "mimeType": "", "buffer": download.value.path().read_bytes()}
    )
    expect(page.get_by_text("Added with labels")).to_be_visible()
    assert samples_of(tasks.tools).get().shapes[0].polygon == outline.polygon

    spot = Shape(label="anomaly", box=(100, 60, 200, 140))
    part = offer(tasks.defects, Capture(frame(), shapes=[spot]), Question("doubt", essential=True))
    page.set_viewport_size({"width": 390, "height": 760})
    steps.open_item(page, site, part)
    expect(page.get_by_role("button", name="Discard")).to_be_hidden()
    finger = page.context.new_cdp_session(page)

    def swipe(*points):
        for kind, point in zip(["touchStart", *["touchMove"] * (len(points) - 1)], points, strict=True):
            x, y = steps.on_screen(page, SIZE, point)
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe((150, 100))
    expect(page.locator("#review-shapes > li[aria-current]")).to_be_visible()
    swipe((205, 145), (230, 150), (260, 170))
    steps.choose_class(page, "Scratches")
    page.get_by_label("Route").select_option("scrap")
    steps.submit(page)
    told = tasks.submissions[-1]
    assert (told.sample.label, told.sample.labelled, told.choices) == ("scratches", Labelled.PERSON, {"route": "scrap"})
    assert [(shape.label, shape.box) for shape in told.sample.shapes] == [("scratches", near(100, 60, 260, 170))]
