"""A first visit to a running twin, over HTTP alone, for the checks that run outside the test suite."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import httpx

Found = TypeVar("Found")

PATIENCE_S = 900
PASSWORD = "a long walk round the hall"
CHINESE = re.compile(r"[一-鿿]|\\u[4-9][0-9a-f]{3}")


def until(find: Callable[[], Found | None], what: str) -> Found:
    began = time.monotonic()
    while not (found := find()):
        assert time.monotonic() - began < PATIENCE_S, f"gave up waiting for {what}"
        time.sleep(1)
    print(f"  {what}, after {time.monotonic() - began:.0f} s", flush=True)
    return found


def become_admin(client: httpx.Client, log: Path) -> None:
    link = until(lambda: re.search(r"http\S+/welcome/\S+", log.read_text()), "the first admin's link")[0]
    client.get(link).raise_for_status()
    client.headers.update({"X-CSRFToken": client.cookies["csrftoken"], "Referer": link})
    answer = client.post(link, data={"username": "admin", "password1": PASSWORD, "password2": PASSWORD})
    assert answer.is_redirect, answer.text
    client.headers["X-CSRFToken"] = client.cookies["csrftoken"]


def see_people(client: httpx.Client, workshop: str) -> None:
    def people() -> list[object] | None:
        answer = client.get(f"/api/v1/workshops/{workshop}/snapshot/")
        return answer.json()["people"] if answer.is_success else None

    print(f"  {len(until(people, f'people in the snapshot of {workshop}'))} of them")


def read_pages(client: httpx.Client, workshop: str) -> None:
    """The map, every page that it links to, and all that they load, in Chinese."""

    def get(path: str) -> str:
        answer = client.get(path, headers={"Accept-Language": "zh-Hans"}, follow_redirects=True)
        return answer.raise_for_status().text

    first = get(f"/workshops/{workshop}/")
    pages = [first, *map(get, set(re.findall(r'<a\b[^>]*\bhref="(/(?!api/)[^"#?]*/)"', first)))]
    assets = {path for page in pages for path in re.findall(r'"(/static/[^"#?]+)', page)}
    assert len(pages) > 5 and any(path.endswith(".js") for path in assets), first
    assert all(map(get, assets))
    for text in (*pages, get("/language/catalog.js")):
        assert len(CHINESE.findall(text)) > 20, text
    print(f"  {len(pages)} pages in Chinese, with {len(assets)} scripts, styles and pictures")
