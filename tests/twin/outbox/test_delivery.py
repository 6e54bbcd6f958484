import base64
import hashlib
import hmac
import json
import threading
from datetime import timedelta

import pytest
from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from tests.twin.outbox.listeners import WebServer
from tests.waiting import wait_for
from tests.workshops import IN_PRESS, hall_document
from twin.alarms.clerk import clerk
from twin.layout.plans import create_workshop
from twin.outbox import courier, heartbeat
from twin.outbox.attempts import claim_next
from twin.outbox.channels.webhook import transport
from twin.outbox.dispatcher import tidy
from twin.outbox.messages import has_receivers, publish
from twin.outbox.models import Delivery, Receiver
from twin.plan.files import parse_plan


def hook(server):
    return {"url": f"{server.url}/hook", "secret": "a shared secret"}


def tell(workshop, *titles, topic="alarm.opened"):
    for title in titles:
        publish(topic, workshop, {"count": 4}, title, "Four people are in the press.")


def test_a_webhook_can_be_verified_from_its_secret_alone(outbox, add, web, workshop):
    key = b"0123456789abcdef01234567"
    add("webhook", {"url": web.url, "secret": f"whsec_{base64.b64encode(key).decode()}"})
    tell(workshop, "冲压区 over its limit")
    [call] = wait_for(lambda: web.accepted)
    signed = f"{call.headers['webhook-id']}.{call.headers['webhook-timestamp']}.".encode() + call.body
    assert (
        call.headers["webhook-signature"] == "v1," + base64.b64encode(hmac.digest(key, signed, hashlib.sha256)).decode()
    )
    message = json.loads(call.body)
    assert (message["type"], message["workshop"], message["data"]) == ("alarm.opened", "hall", {"count": 4})
    assert message["title"] == "冲压区 over its limit"


def test_a_message_sent_as_the_disk_fills_is_not_repeated_and_holds_up_no_later_one(
    outbox, add, web, workshop, monkeypatch
):
    update, failed = QuerySet.update, []

    def on_a_full_disk(rows, **fields):
        if web.calls and len(failed) < 4:
            failed.append(fields)
            raise OperationalError("database or disk is full")
        return update(rows, **fields)

    add("webhook", hook(web))
    monkeypatch.setattr(QuerySet, "update", on_a_full_disk)
    tell(workshop, "first", "second")
    wait_for(lambda: "second" in web.titles)
    assert (web.titles, len(failed)) == (["first", "second"], 4)


@pytest.mark.parametrize(("status", "tries"), [(503, 10), (500, 5)])
def test_messages_wait_out_an_outage_and_arrive_once_in_order(outbox, add, web, workshop, status, tries):
    web.answer = lambda call: status if len(web.calls) <= tries else 200
    add("webhook", hook(web))
    tell(workshop, "first", "second", "third")
    wait_for(lambda: Delivery.objects.filter(state="sent").count() == 3)
    assert web.titles == ["first", "second", "third"]
    assert len({call.headers["webhook-id"] for call in web.calls[: tries + 1]}) == 1
    assert not Receiver.objects.get().problem


def test_a_message_that_is_always_refused_does_not_block_the_next_alarm(outbox, add, web, workshop):
    web.answer = lambda call: 400 if b"poison" in call.body else 200
    add("webhook", hook(web))
    tell(workshop, "poison", "alarm")
    assert wait_for(lambda: web.titles) == ["alarm"]
    assert Delivery.objects.get(title="poison").state == "waiting"


def test_a_receiver_that_hangs_delays_no_other(outbox, add, web, closing, workshop, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_S", 200)
    hung, released = closing(WebServer()), threading.Event()
    hung.answer = lambda call: released.wait(200) and 200
    add("webhook", hook(hung))
    add("webhook", hook(web))
    try:
        tell(workshop, "first", "second")
        wait_for(lambda: hung.calls and web.titles == ["first", "second"])
        assert not hung.accepted
    finally:
        released.set()


def test_a_message_in_flight_when_the_server_died_is_sent_after_the_restart(outbox, add, web, workshop):
    outbox.stop()
    add("webhook", hook(web))
    tell(workshop, "alarm")
    receiver = Receiver.objects.get()
    assert claim_next(receiver) and claim_next(receiver) is None
    outbox.start()
    assert wait_for(lambda: web.titles) == ["alarm"]


def test_mending_the_address_delivers_what_was_waiting(outbox, add, api_as, web, workshop):
    web.answer = lambda call: 200 if call.path == "/right" else 404
    receiver = add("webhook", hook(web))
    tell(workshop, "alarm")
    wait_for(lambda: web.calls)
    api_as("safety").patch(receiver, {"settings": {"url": f"{web.url}/right"}})
    assert wait_for(lambda: web.titles) == ["alarm"]


def test_nothing_is_sent_about_what_was_rolled_back(add, web, workshop):
    add("webhook", hook(web))
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        tell(workshop, "never happened")
        raise ZeroDivisionError
    assert not Delivery.objects.exists()


def test_a_receiver_hears_only_of_its_own_workshop_and_topics(add, web, workshop):
    other = create_workshop(parse_plan(hall_document(slug="other")), None)
    add("webhook", hook(web), name="closings", topics=["alarm.closed"])
    add("webhook", hook(web), name="other", workshop="other")
    add("webhook", hook(web), name="off", enabled=False)
    assert (has_receivers(workshop), has_receivers(other)) == (False, True)
    tell(workshop, "a")
    tell(other, "b")
    tell(workshop, "c", topic="alarm.closed")
    assert set(Delivery.objects.values_list("receiver__name", "title")) == {("other", "b"), ("closings", "c")}


def test_a_message_is_given_up_after_a_day_and_can_be_sent_again(add, api_as, web, workshop):
    add("webhook", hook(web))
    tell(workshop, "ancient", "stale", "fresh")
    Delivery.objects.filter(title="stale").update(queued=timezone.now() - timedelta(hours=25))
    Delivery.objects.filter(title="ancient").update(state="sent", finished=timezone.now() - timedelta(days=91))
    tidy()
    assert dict(Delivery.objects.values_list("title", "state")) == {"stale": "failed", "fresh": "waiting"}
    api = api_as("safety")
    [failed] = api.get("/api/v1/deliveries/?state=failed").json()["results"]
    api.post(f"/api/v1/deliveries/{failed['id']}/retry/")
    tidy()
    assert claim_next(Receiver.objects.get()).title == "stale"


def test_a_monitor_is_called_again_and_again_and_hears_of_no_alarm(outbox, add, web, workshop, monkeypatch):
    monkeypatch.setattr(courier, "HEARTBEAT_S", 0.05)
    monkeypatch.setattr(heartbeat, "_works", lambda slug: True)
    add("monitor", {"url": f"{web.url}/ping/abc"})
    tell(workshop, "alarm")
    wait_for(lambda: len(web.calls) >= 3)
    assert {(call.method, call.path) for call in web.calls} == {("GET", "/ping/abc")}
    assert not Delivery.objects.exists()


def test_the_heartbeat_vouches_for_the_engines(live):
    pulse = heartbeat.Pulse()
    assert pulse.all_ticking(0)
    assert not pulse.all_ticking(11)
    live.run(0.2)
    assert pulse.all_ticking(12)


def test_the_heartbeat_stops_while_an_alarm_cannot_be_stored(live, monkeypatch):
    pulse = heartbeat.Pulse()
    monkeypatch.setattr(clerk, "on_duty", True)  # and yet it writes nothing
    live.run(4, IN_PRESS)
    assert [pulse.all_ticking(0), pulse.all_ticking(11)] == [True, False]
    monkeypatch.setattr(clerk, "on_duty", False)
    live.run(0.2, IN_PRESS)
    assert pulse.all_ticking(12)
