"""A thread that keeps up one connection to the line.

It never touches the database, where a long write could make a signal late. It leaves that to the keeper, as errands.
"""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from twin.outbox.models import Receiver
from vision.errors import InputError

RETRY_S = 0.5

Errands: TypeAlias = queue.Queue[Callable[[], object]]

logger = logging.getLogger(__name__)


class Link(threading.Thread):
    def __init__(self, receiver: Receiver, errands: Errands) -> None:
        super().__init__(name=f"link-{receiver.pk}", daemon=True)
        self.receiver = receiver
        self.dismissed = threading.Event()
        self.problem: InputError | None = None
        self.down_since: float | None = time.monotonic()
        self._errands = errands

    def run(self) -> None:
        while not self.dismissed.is_set():
            try:
                self.work()
                self.problem = self.down_since = None
            except Exception as error:
                self._note(error)
                self.lose()
                self.dismissed.wait(RETRY_S)
        self.leave()

    def work(self) -> None:
        """One short round, connecting first if need be."""
        raise NotImplementedError

    def lose(self) -> None:
        """Forget what was heard."""
        raise NotImplementedError

    def leave(self) -> None:
        raise NotImplementedError

    def values(self) -> list[dict[str, Any]]:
        """For the live view."""
        raise NotImplementedError

    def tend(self) -> None:
        """Called often by the keeper, in its thread."""

    def post(self, errand: Callable[[], object]) -> None:
        """With the database stuck, inputs are lost: operations then go stale, and triggers are held."""
        with suppress(queue.Full):
            self._errands.put_nowait(errand)

    def _note(self, error: Exception) -> None:
        expected = isinstance(error, InputError)
        problem = (
            error
            if isinstance(error, InputError)
            else InputError("Sending failed unexpectedly (%(cause)s).", cause=type(error).__name__)
        )
        if str(problem) != str(self.problem):
            logger.warning("Link %r: %s", self.receiver.name, problem, exc_info=not expected)
        self.problem, self.down_since = problem, self.down_since or time.monotonic()


running: dict[int, Link] = {}  # by receiver; only in the process that runs the engines
