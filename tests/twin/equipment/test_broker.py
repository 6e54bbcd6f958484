"""The line's inputs over a real MQTT broker."""

import json
import time
from contextlib import closing
from datetime import timedelta

import pytest
from django.utils import timezone
from paho.mqtt.publish import single

from tests.twin.outbox.listeners import Subscriber
from tests.waiting import wait_for
from twin.equipment.verdicts import publish_verdict
from twin.operations.switching import choices


@pytest.fixture
def say(mosquitto):
    def say(topic, message, **options):
        text = message if isinstance(message, str | bytes) else json.dumps(message)
        single(f"plant/hall/in/{topic}", text, 1, hostname=mosquitto.host, port=mosquitto.port, **options)

    return say


@pytest.fixture
def listen(site, workshop, mosquitto, api_as, shown):
    def listen():
        settings = {"host": mosquitto.host, "port": mosquitto.port, "prefix": "plant", "inputs": True}
        fields = {"kind": "mqtt", "name": "Broker", "topics": [], "settings": settings}
        assert api_as("safety").post("/api/v1/receivers/", fields).status_code == 201
        wait_for(lambda: shown()["state"] == "connected")

    return listen


def test_operations_come_over_mqtt_but_never_from_a_retained_message(listen, say, workshop, shown, triggers, mosquitto):
    def in_force():
        choice = choices(workshop, workshop.plan, time.time())["press"]
        return choice.reason, choice.operation

    say("operation/press", "set-up", retain=True)
    say("trigger/gate", "1", retain=True)
    listen()
    wait_for(lambda: ["may be old" in each["note"] for each in shown()["values"]] == [True, True])
    assert (in_force(), triggers) == (("stale", "stroke"), [])
    for message, expected in [
        ("Set-up\n", ("selected", "set-up")),
        ("offline", ("stale", "stroke")),
        ({"operation": None}, ("normal", None)),
        (b'{"operation": \xff', ("stale", "stroke")),
        ("normal", ("normal", None)),
        ({"operation": "set-up", "lasts_s": 1}, ("stale", "stroke")),
    ]:
        say("operation/press", message)
        wait_for(lambda expected=expected: in_force() == expected, f"{message} to give {expected}")
    mosquitto.stop()
    wait_for(lambda: workshop.alarms.filter(kind="equipment", name="Broker", closed=None).exists())


def test_every_trigger_gets_one_answer_which_is_hold_without_a_verdict(listen, say, workshop, mosquitto, triggers):
    with closing(Subscriber(mosquitto)) as machine:

        def replies(step, count):
            topic = f"plant/hall/trigger/gate/{step}"
            return wait_for(lambda: len(machine.documents(topic)) == count and machine.documents(topic))[-1]

        listen()
        say("part/gate", "SN-1")
        for _ in range(2):
            say("trigger/gate", {"id": 7, "within_s": 600})
        assert replies("accepted", 2)["id"] == "7"
        [trigger] = triggers
        record = {"station": "gate", "part": trigger.part, "verdict": "pass", "route": "next"}
        publish_verdict(workshop, record, "", "", act_by=timezone.now() + timedelta(minutes=9), trigger=trigger.key)
        assert replies("answered", 1) == {"id": "7", "part": "SN-1", "verdict": "pass", "route": "next", "problem": ""}
        say("trigger/gate", "7")
        assert "Give each trigger a new one" in replies("answered", 2)["problem"]
        say("trigger/gate", {"id": "8", "part": "SN-2", "within_s": 0.5})
        assert replies("answered", 3).items() >= {"part": "SN-2", "verdict": None, "route": "hold"}.items()
