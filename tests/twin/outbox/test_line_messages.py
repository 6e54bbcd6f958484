"""Verdicts, gestures and steps: many, and soon stale."""

from datetime import timedelta

from django.utils import timezone
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion

from tests.twin.outbox.listeners import Subscriber
from tests.waiting import wait_for
from twin.outbox import messages
from twin.outbox.attempts import claim_next
from twin.outbox.dispatcher import tidy
from twin.outbox.messages import publish
from twin.outbox.models import LINE_LANES, Delivery, Receiver, Topic


def at(broker):
    return {"host": broker.host, "port": broker.port, "prefix": "plant"}


def test_only_a_broker_is_given_them_unasked(add, workshop):
    add("mail", {"host": "localhost", "sender": "twin@plant.example", "recipients": "lead@plant.example"})
    add("webhook", {"url": "http://127.0.0.1/", "secret": "s"})
    add("mqtt", {"host": "localhost"})
    for topic in LINE_LANES:
        publish(topic, workshop, {}, topic, "")
    assert [delivery.receiver.kind for delivery in Delivery.objects.all()] == ["mqtt"] * 4


def test_an_alarm_overtakes_them_and_a_stuck_one_holds_up_no_other_kind(workshop, monkeypatch):
    monkeypatch.setattr(messages, "GESTURE_KEEPS", timedelta(minutes=9))
    receiver = Receiver.objects.create(kind="mqtt", topics=Topic.values)
    for topic in ["step.done", "inspection.verdict", "inspection.verdict", "gesture.started", "alarm.opened"]:
        publish(topic, workshop, {}, topic, "")
    claimed = [delivery.topic for delivery in iter(lambda: claim_next(receiver), None)]
    assert claimed == ["alarm.opened", "gesture.started", "inspection.verdict", "step.done"]


def test_after_an_outage_gestures_are_dropped_and_verdicts_arrive_apart_as_late(
    outbox, add, mosquitto, closing, workshop, monkeypatch
):
    monkeypatch.setattr(messages, "GESTURE_KEEPS", timedelta(minutes=9))
    outbox.stop()
    add("mqtt", at(mosquitto))
    robot, now, long = closing(Subscriber(mosquitto)), timezone.now(), timedelta(minutes=10)
    publish("gesture.started", workshop, {}, "stale", "", happened=now - long)
    publish("gesture.started", workshop, {}, "fresh", "")
    for title, act_by in [("passed by", now), ("overridden", None), ("in time", now + long)]:
        publish("inspection.verdict", workshop, {}, title, "", act_by=act_by)
    outbox.start()
    [verdict] = wait_for(lambda: robot.documents("plant/hall/inspection/verdict"))
    assert (verdict["title"], verdict["late"]) == ("in time", False)
    late = robot.documents("plant/hall/inspection/verdict/late")
    assert [(each["title"], each["late"]) for each in late] == [("passed by", True), ("overridden", True)]
    assert [each["title"] for each in robot.documents("plant/hall/gesture/started")] == ["fresh"]
    assert Delivery.objects.get(title="stale").state == "dropped"


def test_the_broker_is_told_not_to_keep_a_gesture_for_an_absent_robot(outbox, add, mosquitto, workshop, monkeypatch):
    monkeypatch.setattr(messages, "GESTURE_KEEPS", timedelta(minutes=9))
    heard, robot = [], Client(CallbackAPIVersion.VERSION2, protocol=MQTTProtocolVersion.MQTTv5)
    robot.on_subscribe = lambda *_: publish("gesture.ended", workshop, {}, "", "")
    robot.on_message = lambda _client, _data, message: heard.append(message)
    add("mqtt", at(mosquitto))
    robot.connect(mosquitto.host, mosquitto.port)
    robot.subscribe("plant/#", 1)
    wait_for(lambda: robot.loop(0.05) or heard)
    robot.disconnect()
    assert 0 < heard[0].properties.MessageExpiryInterval <= 540


def test_their_log_is_kept_for_a_day_and_that_of_alarms_for_longer(workshop):
    Receiver.objects.create(kind="mqtt", topics=Topic.values)
    for topic in ("step.done", "alarm.opened"):
        publish(topic, workshop, {}, topic, "")
    Delivery.objects.update(state="sent", finished=timezone.now() - timedelta(days=2))
    tidy()
    assert Delivery.objects.get().topic == "alarm.opened"
