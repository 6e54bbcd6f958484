"""The other end of each way out, on loopback."""

import json
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.ports import free_port
from tests.waiting import wait_for


class Call(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes


class WebServer:
    """Answers with the status that ``answer(call)`` gives, and keeps every call."""

    def __init__(self, tls=None):
        self.calls, self.accepted, self.answer, self.reply = [], [], lambda call: 200, b"ok"
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                outer.calls.append(call := Call(self.command, self.path, self.headers, body))
                status = outer.answer(call)
                if status == 200:
                    outer.accepted.append(call)
                self.send_response(status)
                self.send_header("Content-Length", str(len(outer.reply)))
                self.end_headers()
                self.wfile.write(outer.reply)

            do_GET = do_POST

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    @property
    def titles(self):
        return [json.loads(call.body)["title"] for call in self.accepted]

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class MailServer:
    """Knows one user, and every recipient but those called nobody."""

    USER, PASSWORD = "twin@plant.test", "p@ss/w:rd %41&#"

    def __init__(self, tls=None):
        self.mails, self.port = [], free_port()
        self.controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            ready_timeout=60,
            server_hostname="mail.plant.test",
            tls_context=tls,
            auth_require_tls=False,
            authenticator=self._check,
        )
        self.controller.start()

    def _check(self, server, session, envelope, mechanism, login):
        return AuthResult(
            success=(login.login.decode(), login.password.decode()) == (self.USER, self.PASSWORD), handled=False
        )

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def close(self):
        self.controller.stop()


class Subscriber:
    """Hears everything on a broker, from the moment that it is made."""

    def __init__(self, broker):
        self.heard, subscribed = [], threading.Event()
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.on_connect = lambda client, *_: client.subscribe("#", qos=1)
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.on_message = lambda _client, _data, message: self.heard.append(message)
        self.client.connect(broker.host, broker.port)
        self.client.loop_start()
        wait_for(subscribed.is_set, "the subscription")

    def payloads(self, topic):
        return [message.payload for message in self.heard if message.topic == topic]

    def documents(self, topic):
        return [json.loads(payload) for payload in self.payloads(topic)]

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()
