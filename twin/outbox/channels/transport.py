"""What every way out has in common."""

import datetime as dt
import json
import socket
import ssl
import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from twin.outbox.models import LINE_LANES, Lane, Receiver
from vision.errors import InputError

TIMEOUT_S = 8.0
ABOUT_THE_MESSAGE = {400, 409, 413, 415, 422}


class Refused(InputError):
    """The receiver is there but would not take this message. It may take the next."""

    patience = 3  # tries, after which later messages no longer wait for this one


class Broken(Refused):
    """The receiver failed while handling the message, which is more often an outage than the message's fault."""

    patience = 8


class Dropped(InputError):
    """The message would now do harm, or means nothing to this receiver, so it is never sent."""


@dataclass(frozen=True)
class Message:
    topic: str
    workshop: str | None = None
    title: str = ""
    body: str = ""
    payload: dict[str, Any] = field(default_factory=dict)
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    created: dt.datetime = field(default_factory=timezone.now)
    act_by: dt.datetime | None = None
    told: set[str] = field(default_factory=set)  # those of a receiver's addresses that have it; sending adds to them

    @property
    def left_s(self) -> float:
        """For how much longer a machine may act on it."""
        return (self.act_by - timezone.now()).total_seconds() if self.act_by else 0.0

    @property
    def perishable(self) -> bool:
        return LINE_LANES.get(self.topic) == Lane.GESTURES

    @property
    def late(self) -> bool:
        return LINE_LANES.get(self.topic) in (Lane.GESTURES, Lane.VERDICTS) and self.left_s <= 0

    def to_json(self) -> bytes:
        document: dict[str, object] = {
            "id": str(self.id),
            "type": self.topic,
            "time": self.created.timestamp(),
            "workshop": self.workshop,
            "title": self.title,
            "body": self.body,
            "data": self.payload,
        }
        if self.act_by or self.late:
            document |= {"act_by": self.act_by and self.act_by.timestamp(), "late": self.late}
        return json.dumps(document, ensure_ascii=False).encode()


class Transport(ABC):
    """Reaches one receiver. A failure is an InputError that quotes no secret."""

    def __init__(self, receiver: Receiver) -> None:
        self.receiver = receiver
        self.config: dict[str, Any] = receiver.settings | receiver.secrets

    @abstractmethod
    def send(self, message: Message) -> None:
        """Return only once the receiver has accepted the message."""

    def report_stalled(self) -> None:  # noqa: B027
        """Called in place of a heartbeat while an engine is not ticking."""

    def close(self) -> None:  # noqa: B027
        """Let go of any connection."""


def too_late() -> Dropped:
    return Dropped("It was too late for a machine to act on this.")


def network_problem(error: BaseException, host: str) -> InputError:
    """Name the cause in our own words: those of libraries may quote an address with its token."""
    cause: BaseException | None = error
    while cause:
        match cause:
            case ssl.SSLCertVerificationError():
                return InputError(
                    "The certificate of %(host)s is not trusted: %(cause)s", host=host, cause=cause.verify_message
                )
            case ssl.SSLError():
                return InputError("%(host)s does not accept an encrypted connection on this port.", host=host)
            case socket.gaierror() | UnicodeError():
                return InputError("No computer is known by the name %(host)s.", host=host)
            case ConnectionRefusedError():
                return InputError("%(host)s refused the connection. Check the port and that it is running.", host=host)
            case TimeoutError():
                return InputError("%(host)s did not answer in time.", host=host)
        cause = cause.__cause__ or cause.__context__
    return InputError("The connection to %(host)s failed.", host=host)


def answer_problem(status: int, host: str) -> InputError:
    """An HTTP status, or a chat service's own error number."""
    error = InputError("%(host)s answered with error %(status)s.", host=host, status=status)
    if status == 500:
        return Broken(error.template, **error.fields)
    if status in ABOUT_THE_MESSAGE or not 100 <= status < 600:
        return Refused(error.template, **error.fields)
    return error
