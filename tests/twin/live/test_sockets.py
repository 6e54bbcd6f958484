import json
import time
from contextlib import ExitStack

import httpx
import pytest
from django.conf import settings
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.callers import bearer, signed_in
from tests.workshops import IN_PRESS, hall_document, observations_of
from twin.accounts.callers import DISPLAY_COOKIE
from twin.accounts.models import Token, User
from twin.accounts.roles import PEOPLE, Role
from twin.accounts.tokens import create_display_token, revoke_token
from twin.layout.plans import create_workshop
from twin.live.hub import hub
from twin.live.viewers import MOST_UNACKNOWLEDGED, REFUSED
from twin.plan.files import parse_plan
from workshop_twin.asgi import sockets

WAIT_S = 60


def open_socket(site, headers, path="/ws/workshops/hall/"):
    return connect(site.socket_url + path, additional_headers=headers, proxy=None, open_timeout=WAIT_S, max_queue=None)


def session(site, role, client=None):
    name = settings.SESSION_COOKIE_NAME
    return {"Cookie": f"{name}={(client or signed_in(role)).cookies[name].value}", "Origin": site.url}


def display(site, workshop):
    return {"Cookie": f"{DISPLAY_COOKIE}={create_display_token('wall', workshop, None)[1]}", "Origin": site.url}


def admitted(site, headers, path="/ws/workshops/hall/"):
    try:
        with open_socket(site, headers, path) as socket:
            return "zones" in json.loads(socket.recv(WAIT_S))
    except InvalidStatus as error:
        assert error.response.status_code == 403
    except ConnectionClosed as error:
        assert error.rcvd.code == REFUSED
    return False


def closing_code(socket):
    deadline = time.monotonic() + WAIT_S
    with pytest.raises(ConnectionClosed) as closed:
        while time.monotonic() < deadline:
            socket.recv(WAIT_S)
    return closed.value.rcvd.code


def test_every_socket_admits_people_and_its_own_display_and_no_one_else(workshop, site):
    assert [str(route.pattern) for route in sockets] == ["ws/workshops/<slug:workshop>/", ""]  # walk a new one here
    annex = create_workshop(parse_plan(hall_document(slug="annex")), None)
    welcome = [*(session(site, role) for role in PEOPLE), *map(bearer, PEOPLE), display(site, workshop)]
    assert all(admitted(site, headers) for headers in welcome)
    for headers in ({}, {"Origin": site.url}, {"Authorization": "Bearer x"}, bearer(Role.EDGE), display(site, annex)):
        assert not admitted(site, headers)
    for origin in ("http://elsewhere.invalid", "http://127.0.0.1:1", "null"):
        assert not admitted(site, session(site, "admin") | {"Origin": origin})
    for path in ("/ws/workshops/nowhere/", "/ws/", "/healthz"):
        assert not admitted(site, bearer("admin"), path)


def test_a_socket_ends_with_the_right_that_opened_it(workshop, site):
    leaving = signed_in("viewer")
    ending = [bearer("viewer"), display(site, workshop), session(site, "viewer", leaving)]
    ending += [session(site, "safety"), session(site, "quality")]
    with ExitStack() as stack:
        staying, *others = (stack.enter_context(open_socket(site, each)) for each in [session(site, "admin"), *ending])
        for token in Token.objects.all():
            revoke_token(token, None)
        leaving.logout()
        User.objects.filter(username="safety").update(is_active=False)
        User.objects.filter(username="quality").update(password="another")
        assert [closing_code(socket) for socket in others] == [REFUSED] * len(ending)
        ended = time.time()
        while json.loads(staying.recv(WAIT_S))["time"] < ended:
            pass


def test_a_stalled_viewer_is_sent_nothing_and_then_the_newest(workshop, site):
    with open_socket(site, bearer("viewer")) as stalled, open_socket(site, bearer("viewer")) as reading:
        stalled.recv(WAIT_S)
        stalled.send("ack")
        stalled.ping().wait(WAIT_S)
        stalled_at, times = time.time(), []
        while len([at for at in times if at > stalled_at]) < MOST_UNACKNOWLEDGED + 4:
            times.append(json.loads(reading.recv(WAIT_S))["time"])  # it never acknowledges, and is not held back
        backlog = []
        with pytest.raises(TimeoutError):
            while True:
                backlog.append(json.loads(stalled.recv(0))["time"])
        assert len([at for at in backlog if at > stalled_at]) <= MOST_UNACKNOWLEDGED
        stalled.send("ack")
        while (at := json.loads(stalled.recv(WAIT_S))["time"]) <= times[-4]:
            pass
        assert at >= times[-2]


def test_the_snapshot_of_a_whole_plant_gets_through(workshop, site):
    people = [{"id": number, "x": 1234.56, "y": 1234.56, "vx": -0.12, "vy": -0.12} for number in range(10_000)]
    with open_socket(site, bearer("viewer")) as socket:
        socket.recv(WAIT_S)
        site.stop_engine()
        hub.publish("hall", json.dumps({"people": people}))
        while not (received := json.loads(socket.recv(WAIT_S))["people"]):
            pass
    assert received == people


def test_posted_observations_reach_the_socket_and_silence_turns_them_unknown(workshop, site):
    url = f"{site.url}/api/v1/workshops/hall/observations/"
    with open_socket(site, bearer("viewer")) as socket, httpx.Client(headers=bearer("edge"), trust_env=False) as edge:
        while (zone := json.loads(socket.recv(WAIT_S))["zones"]["press"])["state"] != "over":
            seen = [each.model_dump() for each in observations_of(workshop.plan, IN_PRESS[:3], time.time())]
            assert edge.post(url, json=seen, timeout=WAIT_S).status_code == 202
        assert zone["count"] == 3
        while json.loads(socket.recv(WAIT_S))["zones"]["store"]["state"] != "unknown":
            pass
