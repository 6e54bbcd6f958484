import pytest
from playwright.sync_api import expect

from simulator.plc import Plc
from tests.browser import assert_accessible
from tests.twin.equipment.line import line_document, verify
from tests.waiting import wait_for
from twin.plan.files import parse_plan


@pytest.fixture
def plan():
    return parse_plan(line_document())


def test_a_register_map_is_made_in_the_browser_and_its_values_are_shown_live(page, site, workshop):
    def add(menu, item):
        page.locator("summary", has_text=menu).click()
        page.get_by_role("button", name=item, exact=True).click()

    site.sign_in(page, "safety")
    site.show(workshop, [])
    with Plc() as plc:
        page.goto(f"{site.url}/notifications/")
        page.get_by_role("link", name="PLC (Modbus TCP)").click()
        for label, value in {"Name": "Press PLC", "PLC": plc.host, "Port": plc.port, "Time-out (s)": "９，５"}.items():
            page.get_by_label(label, exact=True).fill(str(value))
        add("Stack light", "Press")
        add("Diverter", "Gate")
        add("Operations", "Press")
        red = page.locator("#rows tr").nth(3)
        red.get_by_label("Address").fill("0")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("Rows 2 and 4 use the same address.")
        red.get_by_label("Kind of register").select_option("Holding register")
        red.get_by_label("Address").clear()
        red.get_by_label("Address").press_sequentially("2,1")
        assert "whole number" in red.get_by_label("Address").evaluate("input => input.validationMessage")
        red.get_by_label("Address").fill("２０")
        expect(red).to_contain_text("40021")
        assert_accessible(page)
        page.get_by_role("button", name="Save").click()

        safe = page.get_by_role("row", name="Zone is safe")
        expect(safe).to_contain_text("The zone has no valid walk test.")
        verify(workshop)
        expect(safe.locator("[data-signal]")).to_have_text("1")
        wait_for(lambda: plc.get("coil", 0) == [1])
        plc.set("holding", 100, 1)
        expect(page.get_by_role("region", name="Latest triggers")).to_contain_text("“gate” is not set up")
    expect(page.get_by_text("Link lost")).to_be_visible()
    expect(safe.locator("[data-signal]")).to_have_text("–")
