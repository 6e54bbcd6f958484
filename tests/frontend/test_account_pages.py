from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.callers import PASSWORD, user_in


def test_an_admin_signs_in_adds_a_colleague_and_finds_it_in_the_audit_log(workshop, site, page):
    user_in("admin")
    page.goto(f"{site.url}/users/")
    assert_accessible(page)
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()

    page.get_by_label("User name").fill("lin")
    page.get_by_role("button", name="Add the user").click()
    expect(page.get_by_role("heading", name="Send this link to lin")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Role of lin").select_option("safety")
    page.get_by_role("row", name="lin may sign in").get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved lin.")).to_be_visible()

    page.goto(f"{site.url}/audit/")
    expect(page.get_by_role("row", name="User changed")).to_contain_text("Role Viewer → Safety")
    assert_accessible(page)


def test_the_api_can_be_tried_from_its_page_under_the_strict_policy(workshop, site, page):
    site.sign_in(page, "viewer")
    page.goto(f"{site.url}/api/docs/")
    page.get_by_placeholder("Filter by tag").fill("workshops")
    expect(page.locator("#operations-workshops-workshops_list")).to_be_visible()
    assert_accessible(page)
    page.locator("#operations-workshops-workshops_list .opblock-summary-control").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"Asia/Shanghai"')
