import re

import pytest
from playwright.sync_api import expect

from inspection.quality.models import Product
from tests.browser import assert_accessible
from tests.frontend import review_steps
from tests.inspections import SCRATCH, inspection_plan, steel_png, zipped
from twin.registry import versions


@pytest.fixture
def plan():
    return inspection_plan()


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_from_a_new_product_to_its_first_verdicts(site, page, workshop, steel_folder):
    page.allowed_errors.append("400")
    site.sign_in(page, "quality")
    page.goto(f"{site.url}/workshops/hall/quality/")
    page.get_by_role("link", name="Add a product").click()
    page.get_by_label("Name").fill("Strip")
    page.get_by_label("Millimetres a pixel").fill("0,5")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("button", name="End the shadow")).to_be_disabled()
    versions.deploy(versions.register(Product.objects.get().slot, steel_folder, None), None)
    page.get_by_label("Class").select_option("scratches")
    page.get_by_role("button", name="Add the rule").click()
    expect(page.locator("#trade-off canvas")).to_be_visible()
    assert_accessible(page)

    page.goto(f"{site.url}/workshops/hall/quality/")
    page.get_by_label("Batch or coil").fill("C7")
    archive = zipped({"P2.png": steel_png(2, SCRATCH), "torn.png": b"torn"})
    page.locator("[type=file]").set_input_files(
        [file("P1.png", steel_png(1)), file("bad.jpg", b"x"), file("more.zip", archive)]
    )
    expect(page.get_by_text("4 of 4 files done")).to_be_visible()
    expect(page.locator(".quality-refused li")).to_have_text([re.compile("^bad.jpg"), re.compile("^torn.png")])
    expect(page.locator("#inspected")).to_have_text("2")
    expect(page.locator(".quality-verdict")).to_contain_text("people decide")
    assert_accessible(page)

    page.get_by_role("link", name="Review them").click()
    review_steps.start_reviewing(page)
    review_steps.submit(page)
    expect(page.get_by_text("P2", exact=True).first).to_be_visible()
    review_steps.wait_for_item(page)
    review_steps.submit(page)

    page.goto(f"{site.url}/workshops/hall/quality/history/?verdict=fail")
    page.get_by_role("link", name="P2").last.click()
    expect(page.locator(".quality-verdict")).to_contain_text("Rework")
