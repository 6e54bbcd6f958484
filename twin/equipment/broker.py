"""The link to an MQTT broker, over which machines give the same inputs as over Modbus."""

import json
import time
from contextlib import suppress
from functools import partial
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.reasoncodes import ReasonCode

from twin.equipment.broker_inputs import BrokerInputs
from twin.equipment.link import Errands, Link
from twin.outbox.channels.mqtt.transport import connection_problem, new_client
from twin.outbox.channels.transport import TIMEOUT_S, network_problem
from twin.outbox.models import Receiver
from vision.errors import InputError

KEEPALIVE_S = 5
ROUND_S = 0.05
MAX_BYTES = 4096


class BrokerLink(Link):
    def __init__(self, receiver: Receiver, errands: Errands) -> None:
        super().__init__(receiver, errands)
        self._config: dict[str, Any] = receiver.settings | receiver.secrets
        self._host, self._prefix = self._config["host"], self._config["prefix"]
        self._filter = f"{self._prefix}/{receiver.workshop.slug if receiver.workshop else '+'}/in/+/+"
        self._version = MQTTProtocolVersion.MQTTv5
        self._client: Client | None = None
        self._answers: list[ReasonCode] = []
        self._inputs = BrokerInputs(receiver)

    def work(self) -> None:
        client = self._client or self._connect()
        while self._inputs.replies:
            topic, reply = self._inputs.replies.popleft()
            client.publish(f"{self._prefix}/{topic}", json.dumps(reply, ensure_ascii=False), qos=1)
        self._turn(client)

    def lose(self) -> None:
        if self._client:
            with suppress(OSError):
                self._client.disconnect()
            self._client = None
            self.post(self._inputs.lose)

    def leave(self) -> None:
        self.lose()

    def tend(self) -> None:
        self._inputs.answer()

    def values(self) -> list[dict[str, Any]]:
        return list(self._inputs.heard.values())

    def _connect(self) -> Client:
        self._inputs.replies.clear()  # whoever waited for them has given up, and held the part
        client = self._client = new_client(self._config, self._version)
        self._answers.clear()
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._answers.append(reason)
        client.on_subscribe = lambda _client, _data, _id, reasons, _properties: self._answers.append(reasons[0])
        client.on_message = lambda _client, _data, message: self._hear(message)
        try:
            client.connect(self._host, self._config["port"], KEEPALIVE_S)
        except (OSError, UnicodeError) as error:
            raise network_problem(error, self._host) from None
        if (answer := self._answer(client)).is_failure:
            if answer == "Unsupported protocol version":
                self._version = MQTTProtocolVersion.MQTTv311
            raise connection_problem(answer, self._host)
        client.subscribe(self._filter, qos=1)
        if (answer := self._answer(client)).is_failure:
            raise InputError("The broker refused to send %(topic)s: %(cause)s", topic=self._filter, cause=str(answer))
        return client

    def _answer(self, client: Client) -> ReasonCode:
        deadline = time.monotonic() + TIMEOUT_S
        while not self._answers:
            if time.monotonic() > deadline:
                raise network_problem(TimeoutError(), self._host)
            self._turn(client)
        return self._answers.pop()

    def _turn(self, client: Client) -> None:
        if client.loop(ROUND_S) != MQTTErrorCode.MQTT_ERR_SUCCESS and not self._answers:
            raise InputError("%(host)s closed the connection. Check the port and the encryption.", host=self._host)

    def _hear(self, message: MQTTMessage) -> None:
        levels = message.topic.removeprefix(f"{self._prefix}/").split("/")
        if len(levels) == 4:
            workshop, _, kind, subject = (level[:50] for level in levels)
            text = message.payload[: MAX_BYTES + 1].decode("utf-8-sig", errors="replace").strip("\0 \t\r\n")
            self.post(partial(self._inputs.take, workshop, kind, subject, text, message.retain, time.time()))
