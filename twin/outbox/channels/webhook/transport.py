"""POSTs JSON, signed as the Standard Webhooks specification describes."""

import base64
import hmac
import logging
import ssl
import time
from functools import cache

import httpx

from twin.outbox.channels.transport import TIMEOUT_S, Message, Transport, answer_problem, network_problem
from vision.errors import InputError

SECRET_PREFIX = "whsec_"

logging.getLogger("httpx").setLevel(logging.WARNING)  # below that it logs every address, token and all


def signing_key(secret: str) -> bytes:
    if secret.startswith(SECRET_PREFIX):
        return base64.b64decode(secret.removeprefix(SECRET_PREFIX), validate=True)
    return secret.encode()


class WebhookTransport(Transport):
    def send(self, message: Message) -> None:
        url, body, sent_at = httpx.URL(self.config["url"]), message.to_json(), int(time.time())
        signature = hmac.digest(
            signing_key(self.config["secret"]), f"{message.id}.{sent_at}.".encode() + body, "sha256"
        )
        headers = {
            "Content-Type": "application/json",
            "Webhook-Id": str(message.id),
            "Webhook-Timestamp": str(sent_at),
            "Webhook-Signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        call("POST", url, headers, body)


class MonitorTransport(Transport):
    """Calls the address that a monitor such as Healthchecks or Uptime Kuma expects to be called."""

    def send(self, message: Message) -> None:
        call("GET", httpx.URL(self.config["url"]), {})


def call(method: str, url: httpx.URL, headers: dict[str, str], body: bytes | None = None) -> None:
    headers = {"User-Agent": "Workshop Twin", **headers}
    try:
        # Streamed, so that the answer's body, of whatever size, is never read.
        with httpx.stream(method, url, content=body, headers=headers, timeout=TIMEOUT_S, verify=_trust()) as response:
            status = response.status_code
    except (httpx.HTTPError, UnicodeError) as error:
        raise network_problem(error, url.host) from None
    if 300 <= status < 400:
        raise InputError("%(host)s redirects to another address. Enter that address instead.", host=url.host)
    if not 200 <= status < 300:
        raise answer_problem(status, url.host)


@cache
def _trust() -> ssl.SSLContext:
    """The system's authorities, among which a site keeps its own. Loading them takes longer than a delivery."""
    return ssl.create_default_context()
