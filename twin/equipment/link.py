"""A receiver's lasting connection to the line. What needs the database goes to the keeper's thread, as errands."""

import queue
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from twin.equipment.persistent import Persistent
from twin.outbox.models import Receiver

Errands: TypeAlias = queue.Queue[Callable[[], object]]


class Link(Persistent):
    def __init__(self, receiver: Receiver, errands: Errands) -> None:
        super().__init__(f"Link {receiver.name!r}")
        self.receiver = receiver
        self._errands = errands

    def values(self) -> list[dict[str, Any]]:
        """For the live view."""
        raise NotImplementedError

    def tend(self) -> None:
        """Called often by the keeper, in its thread."""
        raise NotImplementedError

    def post(self, errand: Callable[[], object]) -> None:
        """With the database stuck, inputs are lost: operations then go stale, and triggers are held."""
        with suppress(queue.Full):
            self._errands.put_nowait(errand)


running: dict[int, Link] = {}  # by receiver; only in the process that runs the engines
