import json
import threading
import time

import pytest
from django.db import OperationalError

from tests.workshops import hall_document
from twin.engine import Engine
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop, delete_workshop, edit_plan
from twin.live import hooks, runner
from twin.live.snapshots import fresh
from twin.plan.files import parse_plan


def fail(*arguments):
    raise RuntimeError("out of order")


@pytest.fixture
def rounds(workshop, monkeypatch):
    """Calling it steps the engines once, with no other app attached, and gives what was published."""
    for name, value in (("listener_factories", []), ("services", []), ("limits_source", None)):
        monkeypatch.setattr(hooks, name, value)
    monkeypatch.setattr(runner, "RESTART_AFTER_S", 0)
    published = {}

    def step():
        published.clear()
        step.runner.round()
        return published

    step.runner = runner.Runner(lambda slug, text: published.update({slug: json.loads(text)}))
    yield step
    step.runner.close()


def test_workshops_and_their_edits_are_taken_up_as_they_come(rounds, workshop):
    assert list(rounds()) == ["hall"]
    create_workshop(parse_plan(hall_document(slug="annex")), None)
    edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": plan.zones[1:]}), None)
    assert (list(rounds()["hall"]["zones"]), rounds()["hall"]["plan_version"]) == (["store"], 2)
    delete_workshop(workshop, None)
    assert (list(rounds()), fresh("hall")) == (["annex"], None)


def test_a_failing_listener_stops_neither_the_others_nor_the_snapshot(rounds, caplog):
    class Broken:
        tick = fail

    class Marking:
        def tick(self, plan, tick):
            tick.snapshot["lines"] = {}

    for factory in (fail, lambda workshop: Broken(), lambda workshop: Marking()):
        hooks.on_tick(factory)
    assert all("lines" in rounds()["hall"] for _ in range(3))
    assert len(caplog.records) == 1


def test_the_strictest_limit_holds_while_the_operation_cannot_be_told(rounds, workshop):
    document = hall_document()
    document["zones"][1]["operations"] = [{"slug": "lifting", "name": "Lifting", "max_people": 1}]
    edit_plan(workshop, lambda plan: parse_plan(document), None)
    hooks.set_limits_source(fail)
    assert rounds()["hall"]["zones"]["store"]["limit"] == 1


def test_a_failed_engine_shows_nothing_and_is_started_again(rounds, monkeypatch):
    rounds()
    with monkeypatch.context() as patch:
        patch.setattr(Engine, "step", fail)
        assert (rounds(), fresh("hall")) == ({}, None)
    assert list(rounds()) == ["hall"]


def test_the_engines_run_on_while_the_database_is_away(rounds, monkeypatch):
    def away():
        raise OperationalError("the server closed the connection")

    rounds()
    monkeypatch.setattr(Workshop.objects, "all", away)
    assert list(rounds()) == ["hall"]


def test_time_does_not_stand_still_when_the_clock_is_set_back(rounds, monkeypatch):
    first = rounds()["hall"]["time"]
    monkeypatch.setattr(time, "time", lambda: first - 3600)
    assert rounds()["hall"]["time"] == first - 3600


def test_a_service_that_fails_is_started_again(rounds, monkeypatch):
    starts = threading.Semaphore(0)
    hooks.on_start(lambda stop: fail(starts.release()))
    monkeypatch.setattr(rounds.runner, "round", lambda: None)
    rounds.runner.start()
    assert starts.acquire(timeout=60) and starts.acquire(timeout=60)
    rounds.runner.stop()


def test_a_stuck_engine_fails_the_health_check(rounds, client, monkeypatch):
    monkeypatch.setattr(runner.Runner, "current", rounds.runner)
    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr(runner, "STUCK_AFTER_S", -1)
    assert client.get("/healthz").status_code == 503
