import socket

import pytest

from tests.peers import Peer
from tests.twin.outbox.listeners import Subscriber
from tests.waiting import wait_for
from twin.outbox import heartbeat
from twin.outbox.channels.mqtt.transport import MqttTransport
from twin.outbox.channels.transport import Message
from twin.outbox.messages import publish
from twin.outbox.models import Delivery, Receiver


def at(broker, **more):
    return {"host": broker.host, "port": broker.port, "prefix": "plant", **more}


@pytest.fixture
def broker_with(tmp_path, request):
    def start(config):
        # Mosquitto otherwise gives up root's rights before it reads the test's files.
        broker = Peer("mosquitto", "mqtt", tmp_path, f"user root\nlistener PORT 127.0.0.1\n{config}\n")
        broker.start()
        request.addfinalizer(broker.stop)
        return broker

    return start


def test_an_alarm_is_published_under_its_workshop(outbox, add, mosquitto, closing, workshop):
    subscriber = closing(Subscriber(mosquitto))
    add("mqtt", at(mosquitto))
    publish("alarm.opened", workshop, {"zone": "press"}, "Press is over its limit", "")
    [message] = wait_for(lambda: subscriber.documents("plant/hall/alarm/opened"))
    assert (message["title"], message["data"]) == ("Press is over its limit", {"zone": "press"})
    assert subscriber.heard[0].qos == 1


def test_an_alarm_raised_while_the_broker_is_down_is_delivered_when_it_is_back(outbox, add, mosquitto, workshop):
    add("mqtt", at(mosquitto))
    publish("alarm.opened", workshop, {}, "before", "")
    wait_for(lambda: Delivery.objects.filter(state="sent").exists())
    mosquitto.stop()
    publish("alarm.opened", workshop, {}, "during", "")
    wait_for(lambda: "refused the connection" in Delivery.objects.get(title="during").problem_text)
    assert Delivery.objects.get(title="during").state == "waiting"
    mosquitto.start()
    wait_for(lambda: Delivery.objects.get(title="during").state == "sent")


def test_the_status_topic_follows_the_engine_and_the_server(outbox, add, mosquitto, closing, workshop, monkeypatch):
    ticking = {"hall": True}
    monkeypatch.setattr(heartbeat, "_works", ticking.get)
    monkeypatch.setattr(heartbeat, "STALLED_AFTER_S", 0)
    subscriber = closing(Subscriber(mosquitto))
    add("mqtt", at(mosquitto), heartbeat=True)
    wait_for(lambda: subscriber.payloads("plant/status") == [b"online"])
    assert subscriber.documents("plant/heartbeat")[0]["data"] == {"interval_s": 30}
    ticking.clear()
    wait_for(lambda: subscriber.payloads("plant/status")[-1] == b"stalled")
    outbox.stop()
    wait_for(lambda: subscriber.payloads("plant/status")[-1] == b"offline")


def test_the_broker_announces_a_twin_that_died_without_a_word(mosquitto, closing):
    subscriber = closing(Subscriber(mosquitto))
    transport = closing(MqttTransport(Receiver(settings=at(mosquitto), heartbeat=True)))
    transport.send(Message("heartbeat"))
    transport.client.socket().shutdown(socket.SHUT_RDWR)
    wait_for(lambda: subscriber.payloads("plant/status") == [b"online", b"offline"])


def test_a_broker_that_wants_a_password_says_so(probe, broker_with):
    problem = probe("mqtt", at(broker_with("allow_anonymous false"), username="twin", password="wrong"))
    assert problem == "127.0.0.1 did not accept the user name and password."


def test_a_message_that_the_brokers_rules_drop_is_not_called_delivered(probe, broker_with, tmp_path):
    (tmp_path / "rules").write_text("topic readwrite allowed/#\n")
    broker = broker_with(f"allow_anonymous true\nacl_file {tmp_path}/rules")
    assert "refused a message for plant/test" in probe("mqtt", at(broker))
    assert probe("mqtt", at(broker, prefix="allowed/")) == ""


def test_tls_needs_a_trusted_certificate(probe, broker_with, certificate):
    broker = broker_with(f"allow_anonymous true\ncertfile {certificate}\nkeyfile {certificate.with_suffix('.key')}")
    assert "is not trusted" in probe("mqtt", at(broker, tls=True))
    assert "Check the port and the encryption" in probe("mqtt", at(broker))
    assert probe("mqtt", at(broker, tls=True, authority=certificate.read_text())) == ""
