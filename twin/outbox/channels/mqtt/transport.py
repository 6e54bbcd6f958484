"""Publishes at QoS 1 over one lasting connection, whose last will tells that the twin has died."""

import math
import queue
import secrets
import ssl
from typing import Any

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from twin.outbox.channels.transport import TIMEOUT_S, Message, Refused, Transport, network_problem, too_late
from twin.outbox.models import HEARTBEAT_TOPIC, Receiver
from vision.errors import InputError

KEEPALIVE_S = 15


def new_client(config: dict[str, Any], version: MQTTProtocolVersion) -> Client:
    """With a session of its own, so that the broker keeps nothing for it while it is away."""
    client = Client(
        CallbackAPIVersion.VERSION2, f"twin{secrets.token_hex(8)}", protocol=version, reconnect_on_failure=False
    )
    client.connect_timeout = TIMEOUT_S
    if config.get("username"):
        client.username_pw_set(config["username"], config.get("password"))
    if config.get("tls"):
        client.tls_set_context(ssl.create_default_context(cadata=config.get("authority") or None))
    return client


def connection_problem(answer: ReasonCode, host: str) -> InputError:
    if answer in ("Not authorized", "Bad user name or password"):
        return InputError("%(host)s did not accept the user name and password.", host=host)
    return InputError("The broker refused the connection: %(cause)s", cause=str(answer))


class MqttTransport(Transport):
    def __init__(self, receiver: Receiver) -> None:
        super().__init__(receiver)
        self.host: str = self.config["host"]
        self.prefix: str = self.config["prefix"]
        self.client: Client | None = None
        self.answers: queue.SimpleQueue[ReasonCode | None] = queue.SimpleQueue()  # None: the connection ended
        self.status = ""

    def send(self, message: Message) -> None:
        self._connected()  # first, as that can take longer than a message keeps
        if message.perishable and message.late:
            raise too_late()
        levels = [self.prefix, message.workshop, *message.topic.split("."), "late" if message.late else None]
        keeps_s = math.ceil(message.left_s) if message.perishable else None
        self._publish("/".join(filter(None, levels)), message.to_json(), keeps_s=keeps_s)
        if message.topic == HEARTBEAT_TOPIC:
            self._announce("online")

    def report_stalled(self) -> None:
        self._announce("stalled")

    def close(self) -> None:
        if self.client and self.status:  # a polite goodbye cancels the will
            self.client.publish(f"{self.prefix}/status", "offline", qos=1, retain=True)
        self._disconnect()

    def _announce(self, status: str) -> None:
        self._publish(f"{self.prefix}/status", status.encode(), retain=True)
        self.status = status

    def _publish(self, topic: str, payload: bytes, *, retain: bool = False, keeps_s: int | None = None) -> None:
        client, properties = self._connected(), None
        if keeps_s is not None and client.protocol == MQTTProtocolVersion.MQTTv5:
            properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
            properties.MessageExpiryInterval = max(keeps_s, 1)  # or the broker would keep it for an absent robot
        try:
            client.publish(topic, payload, qos=1, retain=retain, properties=properties)
            if (answer := self._answer()).is_failure:
                raise Refused("The broker refused a message for %(topic)s: %(cause)s", topic=topic, cause=str(answer))
        except Refused:
            raise
        except InputError:
            self.close()  # or paho would resend the message by itself, out of turn
            raise

    def _connected(self) -> Client:
        try:
            return self.client if self.client and self.client.is_connected() else self._connect()
        except InputError:
            self.close()
            raise

    def _connect(self) -> Client:
        # Version 5 comes first because only it reports a message that the broker's access rules dropped.
        client, answer = self._open(MQTTProtocolVersion.MQTTv5)
        if answer == "Unsupported protocol version":
            client, answer = self._open(MQTTProtocolVersion.MQTTv311)
        if answer.is_failure:
            raise connection_problem(answer, self.host)
        return client

    def _open(self, version: MQTTProtocolVersion) -> tuple[Client, ReasonCode]:
        self._disconnect()
        answers = self.answers = queue.SimpleQueue()
        client = self.client = new_client(self.config, version)
        client.on_connect = client.on_publish = lambda _client, _data, _id, reason, _properties: answers.put(reason)
        client.on_disconnect = lambda *_: answers.put(None)
        if self.receiver.heartbeat:
            client.will_set(f"{self.prefix}/status", "offline", qos=1, retain=True)
        try:
            client.connect(self.host, self.config["port"], KEEPALIVE_S)
        except (OSError, UnicodeError) as error:
            raise network_problem(error, self.host) from None
        client.loop_start()
        return client, self._answer()

    def _answer(self) -> ReasonCode:
        try:
            answer = self.answers.get(timeout=TIMEOUT_S)
        except queue.Empty:
            raise network_problem(TimeoutError(), self.host) from None
        if answer is None:
            raise InputError("%(host)s closed the connection. Check the port and the encryption.", host=self.host)
        return answer

    def _disconnect(self) -> None:
        if self.client:
            self.client.disconnect()
            self.client.loop_stop()
        self.client, self.status = None, ""
