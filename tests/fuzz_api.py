"""No request gets a 500: ``pytest tests/fuzz_api.py``, which takes minutes, so ``make test`` leaves it out.

Schemathesis makes valid and invalid requests from our OpenAPI document, for things that exist, in each role that may
send them. Then each field of a request that was accepted, and of each page's forms, is given awkward values in turn.
DATABASE_URL chooses the database, FUZZ_EXAMPLES how many requests of each sort a call gets, and FUZZ_ONLY is a pattern
for the calls' paths and the pages' names.
"""

import json
import logging
import os
import re
import socket
import traceback
from collections import Counter
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import av
import pytest
import requests
import schemathesis
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.core.control import SkipTest
from schemathesis.core.errors import SerializationNotPossible

from benchmarks.routes_site import Size
from benchmarks.routes_walk import access_of, ask, fill, readings, routes, values_for, writings
from tests.callers import bearer, signed_in
from twin.accounts.roles import Role, allows

pytestmark = pytest.mark.timeout(3600)

ROOT = str(Path(__file__).parents[1])
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 10))
NUMBERS = [2**31, 10**30, -1, 1e308, 1e-320]
TIMES = ["9999-12-31", "0001-01-01", "9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00+23:00"]
TEXTS = ["a\0b", "\ud800", "İ%s{}" * 80, "nan", "²"]


@pytest.fixture
def prober(db, monkeypatch):
    """Neither Python nor FFmpeg may contact the addresses that are made up. The database has its own client."""

    def refuse(*_, **__):
        raise ConnectionRefusedError

    def open_files_only(file, *args, opener=av.open, **kwargs):
        if isinstance(file, str) and not file.startswith("file:"):
            raise av.error.ConnectionRefusedError(111, "refused")
        return opener(file, *args, **kwargs)

    site = fill("hall", Size(bays=2, hours=2, rows=8, few=2))
    for name in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, name, refuse)
    for name in ("getaddrinfo", "gethostbyname", "gethostbyaddr"):
        monkeypatch.setattr(socket, name, refuse)
    monkeypatch.setattr(av, "open", open_files_only)
    monkeypatch.setattr(logging.getLogger("django.request"), "disabled", True)
    prober = Prober(site)
    yield prober
    print(f"\nAnswers: {dict(sorted(prober.answers.items()))}")


class Prober:
    def __init__(self, site):
        self.site, self.answers, self.failures = site, Counter(), {}

    def send(self, what, request):
        """Whether it was accepted. Each place that fails is noted once."""
        try:
            with transaction.atomic():
                response = request()
                transaction.set_rollback(True)
        except Exception as error:
            frames = [each for each in traceback.extract_tb(error.__traceback__) if is_ours(each.filename)]
            where = f"{frames[-1].filename.removeprefix(ROOT)}:{frames[-1].lineno}"
            place = f"{what.split('?')[0].split(' ')[1]} {where} {type(error).__name__}"
            if place not in self.failures:
                self.failures[place] = f"{error!a:.120} from {what!a:.400}"
                print(place, self.failures[place], flush=True)  # for whoever interrupts the run
            self.answers[500] += 1
            return False
        self.answers[response.status_code] += 1
        if response.status_code == 500:
            self.failures[what] = "500"
        return response.status_code < 400

    def ask(self, client, method, url, body=None, changed=""):
        return self.send(f"{method} {url} {changed or body}", lambda: ask(client, method, url, body)[0])

    def vary_query(self, client, url, names):
        path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
        for name in names:
            for value in [*NUMBERS, *TIMES, *TEXTS]:
                self.ask(client, "get", f"{path}?{urlencode(query | {name: value}, errors='surrogatepass')}")

    def vary_body(self, client, method, url, body):
        for place, changed in variations(body):
            self.ask(client, method, url, changed, place)

    def check(self):
        if self.failures:
            pytest.fail("\n".join(f"{place}: {each}" for place, each in self.failures.items()), pytrace=False)


def is_ours(file):
    return file.startswith(ROOT) and "site-packages" not in file and "middleware" not in file


def variations(value):
    """Copies with one awkward leaf. Of a list, only the first entry is changed."""
    if isinstance(value, dict):
        for key in value:
            yield from ((f"{key}.{place}", value | {key: each}) for place, each in variations(value[key]))
    elif isinstance(value, list):
        yield from ((place, [each, *value[1:]]) for place, each in (variations(value[0]) if value else []))
    elif not isinstance(value, bool | bytes):
        texts = TIMES if re.match(r"\d{4}-\d\d", str(value)) else TEXTS
        for each in texts if isinstance(value, str) else [*NUMBERS, *([TEXTS[0], TIMES[0]] * (value is None))]:
            yield f"{each!a:.40}", each


def generated(operation, mode, path_values):
    cases = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], deadline=None, suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode, path_parameters=path_values))
    def collect(case):
        cases.append(case)

    with suppress(Unsatisfiable, SkipTest, SerializationNotPossible):  # it has no invalid form, or takes a raw file
        collect()
    return cases


def send_case(prober, client, case):
    try:
        sent = requests.Request(**case.as_transport_kwargs("http://testserver")).prepare()
    except (ValueError, TypeError):  # HTTP cannot carry it
        return False
    headers = {key: value for key, value in sent.headers.items() if key.lower() == "idempotency-key"}

    def request():
        response = client.generic(
            sent.method, sent.path_url, sent.body or b"", sent.headers.get("Content-Type", ""), headers=headers
        )
        response.getvalue()
        return response

    return prober.send(f"{sent.method} {sent.path_url} {sent.body!r}", request)


def test_no_call_of_the_api_fails(prober):
    clients = {role: Client(headers=bearer(role)) for role in Role}
    schema = schemathesis.openapi.from_dict(clients[Role.ADMIN].get("/api/v1/schema/").json())
    schema.config.generation.update(with_security_parameters=False)
    ours = {re.sub(r"<.*?>", "*", route): (route, pattern) for route, pattern in routes()}
    usual = {urlsplit(url).path: url for _, url in readings(prober.site)}
    bodies = {(method, url): body for _, method, url, body in writings(prober.site)}
    for operation in (each.ok() for each in schema.get_all_operations()):
        if not re.search(os.environ.get("FUZZ_ONLY", ""), operation.label):
            continue
        (route, pattern), method = ours[re.sub(r"{\w+}", "*", operation.path)], operation.method.lower()
        needed = access_of(pattern).read_role if method == "get" else access_of(pattern).write_role
        callers = [client for role, client in clients.items() if allows(role, needed)]
        names = re.findall(r"{(\w+)}", operation.path)
        values = dict(zip(names, map(str, values_for(route, prober.site).values()), strict=True))
        url, admin = operation.path.format_map(values), clients[Role.ADMIN]
        has_input = len(operation.query) or len(operation.body) or len(operation.headers)
        cases = [case for mode in GenerationMode for case in generated(operation, mode, values)] if has_input else []
        accepted = [case for n, case in enumerate(cases) if send_case(prober, callers[n % len(callers)], case)]
        for caller in callers:
            prober.ask(caller, method, url)
        prober.ask(admin, "options", url)
        for name in names:
            for value in (2**31, 10**30, "a%00b", "x" * 300):
                prober.ask(admin, method, operation.path.format_map(values | {name: value}))
        if method == "get":
            prober.vary_query(admin, usual.get(url, url), [each.name for each in operation.query])
        examples = [case.body for case in accepted if case.media_type == "application/json"]
        examples = [body for body in examples if isinstance(body, dict | list)]
        examples = sorted(examples, key=lambda body: len(json.dumps(body, default=repr)))[-1:]
        if method in ("put", "patch") and (stored := ask(admin, "get", url))[1][:1] == b"{":
            stored = json.loads(stored[1])
            examples += [stored] if method == "put" else [{key: value} for key, value in stored.items()]
        for body in [*examples, *filter(None, [bodies.get((method, url))])]:
            if prober.ask(admin, method, url, body):
                prober.vary_body(admin, method, url, body)
    prober.check()


class Forms(HTMLParser):
    """Each form of a page with what it would send, and the names that the page's links put in its own query."""

    def __init__(self, url, html):
        super().__init__()
        self.url, self.forms, self.linked, self.field = url, [], set(), None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value") or ""
        if tag == "form":
            self.forms.append((given.get("method", "get").lower(), urljoin(self.url, given.get("action")), {}))
        elif tag == "a" and given.get("href", "").startswith("?"):
            self.linked |= dict(parse_qsl(given["href"][1:])).keys()
        elif tag == "option" and self.field and ("selected" in given or not self.forms[-1][2][self.field][0]):
            self.forms[-1][2][self.field] = (value, "select")
        elif name and self.forms and tag in ("input", "select", "textarea", "button"):
            kind, self.field = given.get("type", tag), name if tag == "select" else None
            kind = "number" if "inputmode" in given else kind
            filler = {"number": "1", "time": "08:00", "date": "2026-01-01", "datetime-local": "2026-01-01T08:00"}
            if kind != "file" and name != "csrfmiddlewaretoken" and (kind != "checkbox" or "checked" in given):
                value = value or (filler.get(kind, "Filler") if "required" in given and not self.field else "")
                self.forms[-1][2].setdefault(name, (value, kind))


def awkward_for(kind):
    by_kind = {"number": [*NUMBERS, "nan"], "date": TIMES[:2], "datetime-local": [each[:16] for each in TIMES[2:]]}
    return by_kind.get(kind, [TEXTS[0], TEXTS[2], TEXTS[4], NUMBERS[1]])


def test_no_page_fails_whatever_is_typed_into_it(prober):
    client, done = signed_in("admin"), {"/logout/"}
    for name, url in readings(prober.site):
        if url.startswith("/api/") or not re.search(os.environ.get("FUZZ_ONLY", ""), name):
            continue
        page = Forms(url, ask(client, "get", url)[1].decode())
        prober.vary_query(client, url, page.linked)
        for method, action, fields in page.forms:
            path = urlsplit(action).path
            if path in done or (key := (method, re.sub(r"\d+", "", path), *fields)) in done:
                continue
            done.add(key)
            typed = {field: value for field, (value, _) in fields.items()}
            for field, (_, kind) in fields.items():
                for value in awkward_for(kind):
                    prober.send(
                        f"{method} {path} {field}={value!a:.40}",
                        lambda: getattr(client, method)(path, typed | {field: value}),  # noqa: B023
                    )
    prober.check()
