"""Every route of the URL configuration, with values that reach something on a filled site."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.http import HttpResponseBase
from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver

from benchmarks import routes_production as production
from benchmarks import routes_safety as safety
from benchmarks.routes_site import Site, Size, lay_out, picture
from twin.accounts.access import Access
from twin.accounts.api import RoleView
from twin.history.exports import TABLES

PARAMETER = re.compile(r"([^/]*)/<(?:\w+:)?(\w+)>")
STEEL = picture(".png", (200, 200))
# Their addresses are secrets that work once.
LINKS = {"welcome", "set_password", "open_display"}


@transaction.atomic
def fill(slug: str, size: Size, text: str = "Name") -> Site:
    site = lay_out(slug, size, text)
    for add in (
        *(safety.add_accounts, safety.add_cameras, safety.add_alarms, safety.add_history, safety.add_receivers),
        *(production.add_learning, production.add_workstations, production.add_inspections, production.add_rigs),
    ):
        add(site)
    return site


def routes(
    patterns: Sequence[URLPattern | URLResolver] | None = None, prefix: str = "/"
) -> Iterator[tuple[str, URLPattern]]:
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern), pattern


def access_of(pattern: URLPattern) -> Access | None:
    view = getattr(pattern.callback, "cls", None)
    if view and issubclass(view, RoleView):
        view = view(**vars(pattern.callback)["initkwargs"])
        return Access(view.read_role, view.write_role)
    return getattr(pattern.callback, "access", None)


def methods_of(pattern: URLPattern) -> list[str]:
    view = getattr(pattern.callback, "cls", None)
    return [name for name in ("get", "post", "put", "patch", "delete") if hasattr(view, name)] or ["get", "post"]


def values_for(route: str, site: Site) -> dict[str, object]:
    """A value goes by the word before it and its name, as in ``alarms/<pk>``, or else by one of the two."""
    values = {}
    for word, name in PARAMETER.findall(route):
        if not (keys := [key for key in (f"{word}/{name}", word, name) if key in site.known]):
            raise LookupError(f"The site has nothing for <{name}> in {route}: add it to Site.known.")
        values[name] = site.known[keys[0]]
    return values | ({"task": "defects"} if "subject" in values else {})


def address(route: str, site: Site) -> str:
    values = values_for(route, site)
    return PARAMETER.sub(lambda part: f"{part[1]}/{values[part[2]]}", route)


def readings(site: Site) -> Iterator[tuple[str, str]]:
    """A name and an address for everything that can be read. Those that take a period get the whole history."""
    queries = _queries(site)
    for route, pattern in routes():
        if "get" in methods_of(pattern) and pattern.name not in LINKS:
            first, *others = queries.get(str(pattern.name), [{}])
            name, url = f"{pattern.name}{', subject' * ('<slug:subject>' in route)}", address(route, site)
            yield name, f"{url}?{urlencode(first)}"
            for query in others:
                differing = (key if key.endswith("_day") else f"{key}={v}" for key, v in query.items() - first.items())
                yield f"{name}, {', '.join(differing)}", f"{url}?{urlencode(query)}"


def _queries(site: Site) -> dict[str, list[dict[str, object]]]:
    now, first = site.now.timestamp(), site.now - timedelta(hours=site.size.hours)
    period: dict[str, object] = {"start": first.timestamp(), "end": now}
    days: dict[str, object] = {"first_day": first.date()}
    return {
        **{f"api-history-{name}": [period] for name in ("report", "excel", "heat", "paths")},
        "api-history-csv": [period | {"table": table, "zone": site.bay(0)} for table in TABLES],
        "api-history-timeline": [period | {"start": max(first.timestamp(), now - 7 * 86_400)}],
        "api-history-frames": [{"start": now - 7200, "count": 60}],
        "api-records-export": [{"format": "csv"}, {"format": "xlsx"}],
        "api-what-if": [{"max_people": 3}],
        **{name: [{}, {"period": "quarter"}] for name in ("reports", "movement")},
        **{name: [{}, {"search": "nothing"}] for name in ("audit", "alarms", "quality_history")},
        **{name: [{}, days] for name in ("quality_charts", "api-quality-figures")},
        "api-samples-export": [{"task": "people", "camera": site.bay(0), "first_day": site.now.date()}],
        **{name: [{"task": "people"}] for name in ("api-sample-classes", "api-drift")},
    }


def writings(site: Site) -> Iterator[tuple[str, str, str, Any]]:
    """The writes that come most often: a name, the method, the address and the body."""
    now, boxes = site.now.timestamp(), [[100 * n, 200, 100 * n + 40, 300, 0.9] for n in range(6)]
    cameras = [camera.slug for camera in site.workshop.plan.cameras[:20]]
    bodies: dict[tuple[str, str], Any] = {
        ("post", "api-observations"): [{"camera": each, "time": now, "boxes": boxes} for each in cameras],
        ("post", "api-acknowledge"): {"note": "Seen"},
        ("post", "api-mark-false"): {"note": "A coat"},
        ("post", "api-shelve"): {"minutes": 10, "reason": "Works"},
        ("patch", "api-zone"): {"max_people": 5},
        ("patch", "api-camera"): {"name": "Gate"},
        ("put", "api-switch"): {"operation": "first"},
        ("put", "api-workstation-part"): {"part": "A-1"},
        ("post", "api-workstation-reports"): {"time": now, "status": "ok"},
        ("post", "api-inspections"): {"station": site.known["inspection-stations"], "part": "A-1", "image": STEEL},
        ("post", "api-record-decisions"): {"action": "conceded", "reason": "Hidden face", "note": "Hidden face"},
        ("post", "api-certificates"): {},
        ("post", "api-review-next"): {},
        ("post", "api-review-submit"): {"revision": 0, "shapes": []},
        ("post", "api-model-deploy"): {},
        ("post", "api-tokens"): {"name": "MES", "role": "viewer"},
    }
    for route, pattern in routes():
        for method in methods_of(pattern):
            if (body := bodies.get((method, str(pattern.name)))) is not None:
                yield f"{method.upper()} {pattern.name}", method, address(route, site), body


def ask(client: Client, method: str, url: str, body: Any = None) -> tuple[HttpResponseBase, bytes]:
    """The answer, read to its end. Whatever the request changed in the database is undone."""
    with transaction.atomic():
        if isinstance(body, dict) and any(isinstance(value, bytes) for value in body.values()):
            files = {k: SimpleUploadedFile("a.png", v) for k, v in body.items() if isinstance(v, bytes)}
            response = client.post(url, {k: str(v).encode(errors="replace").decode() for k, v in body.items()} | files)
        else:
            response = client.generic(method.upper(), url, "" if body is None else json.dumps(body), "application/json")
        content = response.getvalue()
        transaction.set_rollback(True)
    return response, content


@contextmanager
def counted_queries() -> Iterator[list[str]]:
    """Django's own capture would fill in each query's parameters, which costs as much as running it."""
    queries: list[str] = []

    def note(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if not sql.startswith(("BEGIN", "SAVEPOINT", "RELEASE", "ROLLBACK")):
            queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield queries
