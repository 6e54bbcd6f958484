"""The live map's script time a frame with 500 people, its draw calls with 5, 50 and 500, and its heap over a day.

Run as ``python -m benchmarks.map``. The page is the real one, with the demo's hall, in Chromium; its socket is replaced
by ``map_feed.js``. Script time is the page's own CPU time, so a slow or busy graphics card does not enter it.
"""

import os
import shutil
import tempfile
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

import django
from django.core.management import call_command
from django.test import Client
from playwright.sync_api import Browser, CDPSession, Page, Route, sync_playwright

FEED = Path(__file__).with_name("map_feed.js")
CROWDS = (5, 50, 500)
FRAMES = 48


def demo_client() -> Client:
    """Signed in to a new installation that holds the demo's hall."""
    django.setup()
    from simulator.hall import demo_plan  # models can be imported only after the set-up
    from twin.accounts.models import User
    from twin.layout.plans import create_workshop

    call_command("migrate", verbosity=0)
    create_workshop(demo_plan(), None)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create(username="viewer"), "django.contrib.auth.backends.ModelBackend")
    return client


def open_map(browser: Browser, client: Client) -> tuple[Page, CDPSession]:
    def answer(route: Route) -> None:
        response = client.get(urlsplit(route.request.url).path)
        route.fulfill(status=response.status_code, headers=dict(response.headers), body=response.getvalue())

    # Fewer pixels change no script, and shorten the run where WebGL is drawn in software.
    page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=0.4)
    page.set_default_timeout(600_000)
    page.route("**/*", answer)
    page.add_init_script(path=FEED)
    page.goto("http://localhost/workshops/demo/?view=2d")
    page.wait_for_selector("#map[data-view]")
    page.evaluate("feed.start()")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    return page, session


def metrics(session: CDPSession) -> dict[str, float]:
    return {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}


def time_frames(page: Page, session: CDPSession) -> None:
    def play(people: int, frames: int) -> int:
        return int(page.evaluate("([people, frames]) => feed.play(people, frames)", [people, frames]))

    for mode, heat in product(("2d", "3d"), (False, True)):
        page.evaluate("([mode, heat]) => feed.choose(mode, heat)", [mode, heat])
        play(CROWDS[-1], 12)
        before = metrics(session)["ScriptDuration"]
        play(CROWDS[-1], FRAMES)
        script_ms = (metrics(session)["ScriptDuration"] - before) * 1000 / FRAMES
        print(f"{mode}{' with the heat map' * heat}, {CROWDS[-1]} people: {script_ms:.2f} ms a frame", flush=True)
    for people in CROWDS:
        print(f"3d with the heat map, {people} people: {play(people, 2)} draw calls", flush=True)


def weigh_day(page: Page, session: CDPSession) -> None:
    print("\nhour  heap MB  DOM nodes  listeners  GPU buffers and textures")
    for hour in range(1, 25):
        page.evaluate("([mode, heat]) => feed.choose(mode, heat)", ["2d" if hour % 2 else "3d", hour % 4 < 2])
        held = page.evaluate("people => feed.rush(people)", CROWDS[-1])
        if hour % 4 == 0:
            for _ in range(2):  # the first frees the wrappers, the second their elements
                session.send("HeapProfiler.collectGarbage")
            now = metrics(session)
            heap_mb, nodes, listeners = now["JSHeapUsedSize"] / 1e6, now["Nodes"], now["JSEventListeners"]
            print(f"{hour:4}  {heap_mb:7.2f}  {nodes:9.0f}  {listeners:9.0f}  {held:24}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ.update(TWIN_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="workshop_twin.settings")
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Django takes Playwright's event loop for its own
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        page, session = open_map(browser, demo_client())
        time_frames(page, session)
        weigh_day(page, session)


if __name__ == "__main__":
    main()
