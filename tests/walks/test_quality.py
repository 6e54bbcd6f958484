"""QC traces a bad batch and overrides a verdict, by clicks alone."""

import re

import pytest
from playwright.sync_api import expect

from inspection.quality.certificates import issue
from tests.browser import assert_accessible
from tests.inspections import inspection_plan, recorded, result


@pytest.fixture
def plan():
    return inspection_plan()


def test_from_the_worst_batch_to_two_overrides_and_a_new_certificate(product, station, site, page):
    for part, label in {"B1": "scratches", "B2": "good", "B3": "scratches", "B4": "patches"}.items():
        bad = recorded(product, result(label), part, batch="C-bad", station=station).part.batch
    recorded(product, part="G1", batch="C-good", station=station)
    issue(bad, None)
    site.sign_in(page, "quality")
    page.goto(site.url)

    def follow(name):
        page.get_by_role("link", name=name, exact=True).first.click()

    def override(choice, reason):
        page.get_by_label(choice).check()
        page.get_by_label("Reason", exact=True).fill(reason)
        page.get_by_role("button", name="Add to the record").click()

    page.get_by_text("Production", exact=True).click()
    follow("Quality")
    follow("Charts")
    expect(page.locator(".report-chart canvas")).to_have_count(3)
    expect(page.get_by_role("row", name="Scratches")).to_contain_text("66.7%")
    page.locator("#yield .u-over").click()
    expect(page.get_by_text("3 records")).to_be_visible()
    follow("Charts")
    follow("Find the worst batches")
    batches = page.get_by_role("region", name="Batches").locator("tbody tr")
    expect(batches).to_have_text([re.compile(r"C-bad.*25%", re.S), re.compile(r"C-good.*100%", re.S)])
    page.get_by_label("Batch, coil or part").fill("b2")
    page.get_by_role("button", name="Search").click()
    expect(batches).to_have_count(1)

    follow("C-bad")
    expect(page.locator(".quality-causes li")).to_have_text([re.compile(r"Scratches\s+2"), re.compile(r"Patches\s+1")])
    expect(page.get_by_role("listitem").filter(has_text="Gate · All day")).to_contain_text("3 of 4 defective")
    expect(page.get_by_role("link", name="Hold 3")).to_be_visible()
    assert_accessible(page)

    follow("B1")
    expect(page.locator(".quality-defects")).to_contain_text("mm")
    page.get_by_label("What the picture shows").select_option("good")
    override("Say what the picture really shows", "A water mark")
    expect(page.get_by_text("Recorded. Verdict: Pass. Route: Next operation.")).to_be_visible()
    expect(page.locator(".quality-decisions > li")).to_contain_text(["Scratches", "A water mark"])
    assert_accessible(page)
    follow("Next failure in this batch")
    expect(page.get_by_role("heading", name="Part B3")).to_be_visible()
    override("Accept the defect under concession", "Hidden face")
    expect(page.locator(".quality-verdict")).to_contain_text("Concession")

    follow("Go to the batch")
    expect(page.get_by_text("Certificate superseded")).to_be_visible()
    page.get_by_role("button", name="Issue the certificate").click()
    expect(page.get_by_role("row", name="B3")).to_contain_text("Hidden face")
    expect(page.get_by_role("row", name="B4")).to_contain_text("Fail")
    expect(page.locator(".quality-passes li")).to_have_text(["B1", "B2"])
