"""A thread for each receiver, so that one that hangs holds up no other."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import OperationalError, connection

from twin.outbox.attempts import attempt, claim_next, deliver
from twin.outbox.channels.kinds import CHANNELS
from twin.outbox.channels.transport import Message
from twin.outbox.models import HEARTBEAT_TOPIC, Receiver
from vision.errors import InputError

HEARTBEAT_S = 30.0

logger = logging.getLogger(__name__)


class Courier(threading.Thread):
    def __init__(self, receiver: Receiver) -> None:
        super().__init__(name=f"courier-{receiver.pk}", daemon=True)
        self.receiver = receiver
        self.transport = CHANNELS[receiver.kind].transport(receiver)
        self.dismissed = False
        self._engines_ticking = True
        self._next_beat = 0.0
        self._mark: Callable[[], object] | None = None  # kept until the database takes it: its lane waits for it
        self._woken = threading.Event()

    def prompt(self, *, has_mail: bool, engines_ticking: bool) -> None:
        if engines_ticking != self._engines_ticking:
            self._engines_ticking, self._next_beat = engines_ticking, 0.0
        if has_mail or self._mark or self._beat_is_due():
            self._woken.set()

    def dismiss(self) -> None:
        self.dismissed = True
        self._woken.set()

    def run(self) -> None:
        while not self.dismissed:
            self._woken.wait()
            self._woken.clear()
            try:
                self._work()
            except Exception as error:
                self._mark = self._mark if isinstance(error, OperationalError) else None
                logger.exception("The outbox could not work for receiver %r", self.receiver.name)
            finally:
                connection.close()  # so that idle receivers hold none of the database's connections
        self.transport.close()

    def _work(self) -> None:
        while not self.dismissed:
            if not self._mark and (delivery := claim_next(self.receiver)):
                self._mark = deliver(self.transport, delivery)
            if mark := self._mark:
                mark()
                self._mark = None
            if self._beat_is_due():
                self._beat()
            if mark is None:
                return

    def _beat_is_due(self) -> bool:
        return self.receiver.heartbeat and time.monotonic() >= self._next_beat

    def _beat(self) -> None:
        self._next_beat = time.monotonic() + HEARTBEAT_S
        if self._engines_ticking:
            attempt(self.transport, Message(HEARTBEAT_TOPIC, payload={"interval_s": HEARTBEAT_S}))
        else:
            with suppress(InputError):  # the missing heartbeat says the same
                self.transport.report_stalled()
