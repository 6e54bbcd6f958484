"""A real browser for the tests: the `page` fixture, and the check for accessibility."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

AXE = Path(__file__).parent.parent / "node_modules/axe-core/axe.min.js"
WAIT_MS = 60_000  # only a failure waits this long


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright keeps an event loop running, under which asyncio tests cannot start theirs."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=WAIT_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Django takes that loop for its own
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def page(browser):
    """Fails the test on any console error that holds none of the texts in `page.allowed_errors`."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, locale="en", reduced_motion="reduce")
    context.set_default_timeout(WAIT_MS)
    page = context.new_page()
    page.allowed_errors = []
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack or error.message))
    page.on("console", lambda note: note.type == "error" and errors.append(f"{note.text} at {note.location['url']}"))
    yield page
    unexpected = [error for error in errors if not any(text in error for text in page.allowed_errors)]
    context.close()
    assert not unexpected


def assert_accessible(page):
    """axe-core finds nothing serious on the page as it stands."""
    page.evaluate(AXE.read_text())  # not as a script element, which the content security policy refuses
    violations = page.evaluate("async () => (await axe.run({resultTypes: ['violations']})).violations")
    serious = {
        violation["id"]: [(node["html"][:200], node["failureSummary"]) for node in violation["nodes"][:3]]
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    }
    assert not serious, serious
