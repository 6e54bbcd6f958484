"""Every URL, with every kind of caller. The sockets are walked in twin/live/test_sockets.py."""

import re
import uuid
from http.cookies import SimpleCookie

import pytest
from django.db import transaction
from django.http import HttpResponse
from django.test import Client
from django.urls import get_resolver, path, resolve
from django.utils.deprecation import MiddlewareMixin
from drf_spectacular.drainage import GENERATOR_STATS
from rest_framework.exceptions import APIException

from benchmarks.routes_walk import access_of, methods_of, routes
from tests.callers import bearer, signed_in
from tests.workshops import hall_document
from twin.accounts.api import RoleView
from twin.accounts.callers import DISPLAY_COOKIE
from twin.accounts.models import Token, User
from twin.accounts.tokens import create_display_token
from twin.layout.plans import create_workshop
from twin.plan.files import parse_plan

PUBLIC = {
    "health",
    "readiness",
    "set_language",
    "javascript-catalog",
    "login",
    "logout",
    "welcome",
    "set_password",
    "open_display",
}
VIEWERS_WRITE = {"password"}
QUALITY_WRITES = VIEWERS_WRITE
QUALITY_WRITES = QUALITY_WRITES | {  # each then checks the role that the model's task names
    *("model_slot", "change_model", "training_runs", "training_run", "training_settings", "drift", "api-drift"),
    *("api-models", "api-model-deploy", "api-model-rollback", "api-model-withdraw", "api-model-trial"),
    *("api-training-runs", "api-training-start", "api-training-cancel", "api-training-rules"),
}
QUALITY_WRITES = QUALITY_WRITES | {  # each then checks that the role reviews the task
    *("review_queue", "review_next", "review_item", "samples", "api-review-items", "api-review-next"),
    *("api-review-skips", "api-review-item", "api-review-claim", "api-review-draft", "api-review-skip"),
    *("api-review-submit", "api-samples", "api-sample-classes", "api-samples-import", "api-samples-export"),
    *("api-sample", "api-sample-reopen", "api-sample-picture", "api-sample-thumbnail", "api-sample-neighbour"),
}
QUALITY_WRITES = QUALITY_WRITES | {  # safety and quality staff both set workstations up and teach them
    *("workstation_setup", "teach", "clip", "clip_list", "api-workstation", "api-procedure", "api-workstation-part"),
    *("api-teaching", "api-clips", "api-clip", "api-clip-frames", "api-videos", "api-video"),
}
QUALITY_WRITES = QUALITY_WRITES | {
    *("quality_record", "quality_part", "batches", "batch", "products", "product", "teach_product", "quality_stations"),
    *("api-inspections", "api-inspection-uploads", "api-inspection-upload", "api-records", "api-records-export"),
    *("api-quality-figures", "api-record", "api-record-decisions", "api-record-picture", "api-products", "api-product"),
    *("api-inspection-stations", "api-inspection-station", "api-batches", "api-batch-import", "api-batch-parts"),
    "api-certificates",
}
QUALITY_WRITES = QUALITY_WRITES | {"add_scan_plan", "scan_plan", "remove_scan_plan", "api-rig-panel", "api-rig-halt"}
EDGES_READ = {"api-edge-model", "api-edge-cameras", "api-edge-orders", "api-reference", "api-schema"}
EDGES_WRITE = {"api-observations", "api-picture", "api-edge-failures"}
EDGES_WRITE |= {"api-workstation-reports", "api-workstation-doubts", "api-recorded-clip"}
EDGES_READ |= {"api-edge-captures"}
EDGES_WRITE |= {"api-edge-records", "api-inspections"}
ADMINS_ALONE = {
    "system",
    "users",
    "user",
    "password_link",
    "tokens",
    "revoke_token",
    "edge_cameras",
    "api-tokens",
    "api-token",
}

# Stated afresh, so that a mistake in the product's own table shows.
HOLDS = {
    "viewer": {"viewer"},
    "safety": {"viewer", "safety"},
    "quality": {"viewer", "quality"},
    "admin": {"viewer", "safety", "quality", "admin", "edge"},
    "edge": {"edge"},
}
KNOWN = {"workshop": "hall", "zone": "press", "camera": "ceiling"}
BY_CONVERTER = {"int": "999999", "uuid": str(uuid.UUID(int=1))}


def example(route):
    return re.sub(r"<(?:(\w+):)?(\w+)>", lambda part: KNOWN.get(part[2]) or BY_CONVERTER.get(part[1], "x"), route)


def holds(role, needed):
    return bool(HOLDS.get(role, set()) & set(needed if isinstance(needed, tuple) else [needed]))


def names_open_to(role, writing):
    return {
        pattern.name
        for _, pattern in routes()
        if holds(role, access_of(pattern).write_role if writing else access_of(pattern).read_role)
    }


def test_every_route_says_who_may_use_it_and_grants_no_more_than_is_listed_here():
    assert [route for route, pattern in routes() if access_of(pattern) is None] == []
    assert {pattern.name for _, pattern in routes() if access_of(pattern).public} == PUBLIC
    assert names_open_to("viewer", writing=True) == VIEWERS_WRITE
    assert names_open_to("quality", writing=True) == QUALITY_WRITES
    assert names_open_to("edge", writing=False) == EDGES_READ
    assert names_open_to("edge", writing=True) == EDGES_WRITE
    assert not ADMINS_ALONE & (names_open_to("safety", writing=False) | names_open_to("safety", writing=True))


def client_of(caller, workshop):
    match caller.split():
        case ["signed", "out"]:
            return Client()
        case ["disabled", "user"]:
            client = signed_in("admin")
            User.objects.update(is_active=False)
            return client
        case [role, "user"]:
            return signed_in(role)
        case [role, "token"]:
            client = Client(headers=bearer("admin" if role == "revoked" else role))
            if role == "revoked":
                Token.objects.update(revoked="2020-01-01T00:00Z")
            return client
    shown = workshop if caller == "own display" else create_workshop(parse_plan(hall_document(slug="annex")), None)
    client = Client()
    client.cookies[DISPLAY_COOKIE] = create_display_token("wall", shown, None)[1]
    return client


def walk(client):
    """Each route's answer to each of its methods. Whatever a request changes is undone."""
    cookies = client.cookies.output(attrs=[], header="", sep=";")
    for route, pattern in routes():
        url = example(route)
        assert resolve(url).func is pattern.callback, f"{url} does not reach {route}"
        for method in methods_of(pattern):
            client.cookies = SimpleCookie(cookies)
            with transaction.atomic():
                response = getattr(client, method)(url)
                transaction.set_rollback(True)
            yield route, pattern, method, response


class Admitted(APIException):
    status_code = 299


class StopAtTheView(MiddlewareMixin):
    def process_view(self, request, view, args, kwargs):
        return None if hasattr(view, "cls") else HttpResponse(status=Admitted.status_code)


@pytest.fixture
def views_not_run(settings, monkeypatch):
    """A request that passes every check is answered with 299, which spares the time that views take."""

    def initial(*args, checks=RoleView.initial, **kwargs):
        checks(*args, **kwargs)
        raise Admitted

    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.StopAtTheView"]
    monkeypatch.setattr(RoleView, "initial", initial)
    monkeypatch.setitem(vars(get_resolver().urlconf_module), "handler403", lambda *_, **__: HttpResponse(status=403))


@pytest.mark.parametrize(
    "caller",
    [
        "signed out",
        *(f"{role} user" for role in ("viewer", "safety", "quality", "admin", "disabled")),
        *(f"{role} token" for role in (*HOLDS, "revoked")),
        "own display",
        "other display",
    ],
)
def test_every_route_admits_exactly_those_that_it_names(workshop, views_not_run, caller):
    wrong = []
    for route, pattern, method, response in walk(client_of(caller, workshop)):
        access = access_of(pattern)
        needed = access.read_role if method == "get" else access.write_role
        if caller == "own display":
            welcome = method == "get" and "<slug:workshop>" in route and holds("viewer", needed)
        else:
            welcome = holds(caller.split()[0], needed)
        if response.status_code not in ([Admitted.status_code] if welcome or access.public else [302, 401, 403]):
            wrong.append(f"{method.upper()} {route}: {response.status_code}")
    assert wrong == []


def test_no_other_site_can_write_with_a_browsers_session(workshop, views_not_run):
    client = signed_in("admin")
    client.handler.enforce_csrf_checks = True
    assert [
        route for route, _, method, response in walk(client) if method != "get" and response.status_code != 403
    ] == []


def test_every_route_answers_an_empty_request_without_failing_and_under_the_strict_policy(workshop):
    for route, _, _, response in walk(signed_in("admin")):
        assert response.status_code < 500 or (route, response.status_code) == ("/readyz", 503), route  # no engine runs
        assert "default-src 'self'" in response["Content-Security-Policy"], route
        assert "unsafe" not in response["Content-Security-Policy"], route


@pytest.mark.parametrize(
    ("method", "url", "body"),
    [
        ("get", "/workshops/hall/quality/history/?search=%00", ""),
        ("get", "/api/v1/workshops/hall/assets/a%00/", ""),
        ("get", "/api/v1/workshops/hall/history/frames/?start=0001-01-01", ""),
        ("post", "/api/v1/tokens/", r'{"name": "a", "role": "\ud800"}'),
    ],
)
def test_what_no_database_can_store_is_refused(workshop, client_as, method, url, body):
    assert client_as("admin").generic(method, url, body, "application/json").status_code == 400


def test_a_whole_surrogate_pair_and_a_written_out_escape_are_ordinary_text(client_as):
    body = r'{"name": "\ud83d\ude00 \\u0000", "role": "viewer"}'
    assert client_as("admin").post("/api/v1/tokens/", body, "application/json").json()["name"] == "😀 \\u0000"


@pytest.mark.parametrize("url", ["/logout/", "/password/"])
def test_a_token_is_not_taken_for_a_user(db, url):
    assert Client(headers=bearer("admin")).post(url).status_code in (302, 403)


urlpatterns = [path("forgotten/", lambda request: HttpResponse("secret")), *get_resolver().url_patterns]


def test_a_page_that_declares_nothing_is_closed_even_to_an_admin(client_as, settings):
    settings.ROOT_URLCONF = __name__
    assert client_as("admin").get("/forgotten/").status_code == 403


def test_the_schema_describes_every_call_without_a_warning(api_as):
    GENERATOR_STATS.reset()
    schema = api_as("viewer").get("/api/v1/schema/").json()
    assert not GENERATOR_STATS, [*GENERATOR_STATS._warn_cache, *GENERATOR_STATS._error_cache]
    described = {(re.sub(r"{\w+}", "*", url), method) for url, calls in schema["paths"].items() for method in calls}
    assert described == {
        (re.sub(r"<.*?>", "*", route), method)
        for route, pattern in routes()
        if route.startswith("/api/v1/") and pattern.name != "api-schema"
        for method in methods_of(pattern)
    }
