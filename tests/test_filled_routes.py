"""Every page, call and export, read on a workshop that has rows of every kind, and again on one twice its size."""

import csv
import io
import re
import shutil
import zipfile
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client

from benchmarks.routes_site import SECRET, Size
from benchmarks.routes_walk import address, ask, counted_queries, fill, methods_of, readings, routes, writings
from tests.callers import signed_in
from twin.accounts.callers import DISPLAY_COOKIE
from twin.accounts.models import Token, User
from twin.accounts.tokens import create_display_token

pytestmark = pytest.mark.django_db

SMALL = Size(bays=3, hours=2, rows=12, few=3)
TYPED = "=1+1<u>"  # begins every name and note: a formula to a spreadsheet, and markup to a browser
PICTURES_ON_A_WALL = {"api-asset", "api-picture", "api-record-picture", "api-scan-picture"}


class Answer(NamedTuple):
    status: int
    kind: str
    caching: str
    content: bytes
    queries: list[str]


class Walk(NamedTuple):
    read: dict[str, Answer]
    written: dict[str, Answer]
    larger: dict[str, Answer]
    on_a_wall: dict[str, int]
    crossed: dict[str, int]
    secrets: list[str]


def answer(client, method, url, body=None):
    with counted_queries() as queries:
        response, content = ask(client, method, url, body)
    kind = response.get("Content-Type", "").partition(";")[0]
    return Answer(response.status_code, kind, response["Cache-Control"], content, queries)


def answers(client, site):
    read = {name: answer(client, "get", url) for name, url in readings(site)}
    return read, {name: answer(client, *request) for name, *request in writings(site)}


@pytest.fixture(scope="module")
def walk(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        admin, wall, small = signed_in("admin"), Client(), fill("small", SMALL, TYPED)
        read, written = answers(admin, small)
        wall.cookies[DISPLAY_COOKIE] = create_display_token("wall", small.workshop, None)[1]
        pictures = [(name, url) for name, url in readings(small) if read[name].kind.startswith(("image/", "video/"))]
        on_a_wall = {name: ask(wall, "get", url)[0].status_code for name, url in pictures}

        large = fill("large", SMALL.times(2), TYPED)
        larger = dict(each for some in answers(admin, large) for each in some.items())
        astray = replace(small, known=small.known | {"workshop": "large"})
        bodies = {(method, urlsplit(url).path): body for _, method, url, body in writings(astray)}
        crossed = {
            f"{method} {route}": ask(admin, method, url, bodies.get((method, url)))[0].status_code
            for route, pattern in routes()
            if "<slug:workshop>" in route and re.search("<(int|uuid):", route) and (url := address(route, astray))
            for method in methods_of(pattern)
        }
        digests = Token.objects.values_list("digest", flat=True)
        secrets = [SECRET, str(settings.SECRET_KEY), User.objects.get(username="admin").password, *digests]
        transaction.set_rollback(True)
    shutil.rmtree(settings.MEDIA_ROOT)
    return Walk(read, written, larger, on_a_wall, crossed, secrets)


def texts_in(each):
    if not each.content.startswith(b"PK"):
        return [each.content.decode(errors="replace")]
    with zipfile.ZipFile(io.BytesIO(each.content)) as archive:
        return [archive.read(name).decode(errors="replace") for name in archive.namelist()]


def test_every_request_reaches_something(walk):
    refused = {name: each.status for name, each in (walk.read | walk.written).items() if each.status >= 400}
    assert {name: status for name, status in refused.items() if status != 405} == {"readiness": 503}  # no engine runs


def test_queries_do_not_grow_with_rows(walk):
    counts = {
        name: (len(each.queries), len(walk.larger[name].queries)) for name, each in (walk.read | walk.written).items()
    }
    assert {name: (small, large) for name, (small, large) in counts.items() if large > small} == {}


def test_nothing_that_can_be_read_holds_a_secret(walk):
    secret = re.compile("|".join(map(re.escape, walk.secrets)))
    assert [name for name, each in walk.read.items() if any(map(secret.search, texts_in(each)))] == []


def test_what_users_typed_is_never_markup_and_no_page_has_inline_code(walk):
    code = re.compile(r"1<u>|<style|<[^>]+\s(?:style|on[a-z]+)=|<script(?![^>]*(?:src=|application/json))")
    pages = {name: each.content.decode() for name, each in walk.read.items() if each.kind == "text/html"}
    assert "1+1&lt;u&gt;" in pages["alarms"]
    assert {name: found for name, page in pages.items() if (found := code.findall(page))} == {}


def test_no_exported_cell_is_a_formula(walk):
    tables = {name: each for name, each in walk.read.items() if each.kind == "text/csv"}
    for name, each in tables.items():
        cells = [cell for row in csv.reader(io.StringIO(each.content.decode())) for cell in row if "1+1" in cell]
        assert cells and not [cell for cell in cells if cell.startswith("=")], name
    books = {name: "".join(texts_in(each)) for name, each in walk.read.items() if "spreadsheetml" in each.kind}
    assert tables and books
    assert [name for name, xml in books.items() if "<f>" in xml or "=1+1" not in xml] == []


def test_no_shared_cache_may_keep_an_answer(walk):
    assert [name for name, each in walk.read.items() if not re.search("private|no-store", each.caching)] == []


def test_following_a_link_changes_nothing_but_bookkeeping(walk):
    """Downloads are audited, classes are numbered when first listed, and a workstation notes that it is watched."""
    writes = (
        re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "?(\w+)', q)
        for each in walk.read.values()
        for q in each.queries
    )
    assert {found[1] for found in writes if found} == {"accounts_auditentry", "review_labelclass", "workstations_bench"}


def test_a_wall_display_gets_no_stored_picture_of_people(walk):
    assert {name for name, status in walk.on_a_wall.items() if status == 200} == PICTURES_ON_A_WALL


def test_nothing_of_one_workshop_is_reached_through_another(walk):
    assert {call: status for call, status in walk.crossed.items() if status not in (400, 403, 404, 405)} == {}
