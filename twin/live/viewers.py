"""One browser or program on a workshop's socket."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from twin.accounts.admissions import Admission

Send: TypeAlias = Callable[[dict[str, Any]], Awaitable[None]]

MOST_UNACKNOWLEDGED = 3
REFUSED = 4403


class Viewer:
    """Daphne buffers without limit for a client that has stopped reading, so the client says what it has read.

    One that is behind is skipped, and gets the newest snapshot when it catches up. One that has never acknowledged
    is sent everything; if it stops reading, the server's unanswered ping closes it.
    """

    def __init__(self, workshop: str, admission: Admission, send: Send) -> None:
        self.workshop = workshop
        self.admission = admission
        self._send = send
        self._acknowledges = False
        self._unacknowledged = 0
        self._skipped: str | None = None

    async def offer(self, text: str) -> None:
        if self._acknowledges and self._unacknowledged >= MOST_UNACKNOWLEDGED:
            self._skipped = text
            return
        self._skipped = None
        self._unacknowledged += 1
        await self._send({"type": "websocket.send", "text": text})

    async def acknowledge(self) -> None:
        if not self._acknowledges:  # it need not answer for what came before it began to
            self._unacknowledged = min(self._unacknowledged, MOST_UNACKNOWLEDGED)
        self._acknowledges = True
        self._unacknowledged = max(0, self._unacknowledged - 1)
        if self._skipped:
            await self.offer(self._skipped)

    async def refuse(self) -> None:
        await self._send({"type": "websocket.close", "code": REFUSED})
