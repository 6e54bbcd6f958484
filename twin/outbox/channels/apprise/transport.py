"""Sends through Apprise, and works out from its log why a message failed."""

import logging
import re
import smtplib
import sys
from typing import Any
from urllib.parse import quote

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType

from twin.outbox.channels.transport import TIMEOUT_S, Message, Refused, Transport, answer_problem, network_problem
from twin.outbox.models import Topic
from vision.errors import InputError

TONES: dict[str, NotifyType] = {
    Topic.ALARM_OPENED: NotifyType.WARNING,
    Topic.ALARM_ESCALATED: NotifyType.FAILURE,
    Topic.ALARM_CLOSED: NotifyType.SUCCESS,
}

logging.getLogger("apprise").propagate = False  # some of its messages quote an address, token and all


def open_service(address: str | dict[str, Any]) -> NotifyBase | None:
    """None when Apprise does not understand the address. Nothing is sent."""
    asset = AppriseAsset(
        app_id="Workshop Twin",
        app_desc="Workshop Twin",
        async_mode=False,  # these two keep it in the caller's thread, out of a pool that a dead receiver could fill
        service_timeout=0,
        allow_templates=False,  # or an address could name a file of this computer to send
        image_url_mask="",
        image_url_logo="",
    )
    return Apprise.instantiate(address, asset=asset)


def notify(address: str | dict[str, Any], message: Message, name: str) -> None:
    if (service := open_service(address)) is None:
        raise InputError("This address is not one that the service gives out. Copy the whole of it again.")
    warnings: list[str] = []
    causes: list[BaseException] = []

    def note(entry: Any, _service: object) -> None:
        warnings.append(entry.message)
        if cause := sys.exception():  # Apprise logs while handling the error, and does not pass it on
            causes.append(cause)

    tone = TONES.get(message.topic, NotifyType.INFO)
    with Apprise(service).notify(
        message.body or message.title, message.title, tone, NotifyFormat.TEXT, log_callback=note
    ) as result:
        if not result:
            raise _problem(causes, " ".join(warnings), name)


def _problem(causes: list[BaseException], warnings: str, name: str) -> InputError:
    match causes:
        case [smtplib.SMTPAuthenticationError(), *_]:
            return InputError("%(host)s did not accept the user name and password.", host=name)
        case [smtplib.SMTPNotSupportedError(), *_]:
            return InputError("%(host)s does not offer this encryption or sign-in. Check both.", host=name)
        case [OSError() as cause, *_]:
            return network_problem(cause, name)
    if code := re.search(r"error=(-?\d+)", warnings):
        return answer_problem(int(code[1]), name)
    return Refused("%(host)s refused the message.", host=name)


class AppriseTransport(Transport):
    def send(self, message: Message) -> None:
        notify(self.address(), message, self.receiver.destination)

    def address(self) -> str:
        return str(self.config["url"])


class DingTalkTransport(AppriseTransport):
    def address(self) -> str:
        secret = self.config.get("secret")
        token = self.config["url"].rpartition("access_token=")[2]
        return f"dingtalk://{secret}@{token}" if secret else f"dingtalk://{token}"


class MailTransport(Transport):
    """Each address is sent to by itself, so that retrying a wrong one does not repeat the mail to the others."""

    def send(self, message: Message) -> None:
        refused = []
        for recipient in self.config["recipients"]:
            if recipient not in message.told:
                try:
                    notify(self._address(recipient), message, self.config["host"])
                    message.told.add(recipient)
                except Refused:
                    refused.append(recipient)
        if refused:
            raise Refused(
                "%(host)s would not send mail from %(sender)s to %(recipients)s.",
                host=self.config["host"],
                sender=self.config["sender"],
                recipients=", ".join(refused),
            )

    def _address(self, recipient: str) -> dict[str, Any]:
        return {
            "schema": "mailto",
            "host": self.config["host"],
            "smtp_host": self.config["host"],  # or Apprise would put its own idea of a known provider's in its place
            "port": self.config["port"],
            "secure_mode": self.config["encryption"],
            "user": quote(self.config.get("username", "")) or None,  # Apprise unquotes these two
            "password": quote(self.config.get("password", "")) or None,
            "from_addr": f"Workshop Twin <{self.config['sender']}>",
            "targets": [recipient],
            "format": "text",
            "cto": TIMEOUT_S,
        }
