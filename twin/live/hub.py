"""Snapshots on their way from the engine's thread, to this process's viewers and through Redis to the others'."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from twin.accounts.admissions import lapsed
from twin.layout.models import Workshop
from twin.live.failures import contained
from twin.live.sharing import store
from twin.live.viewers import Viewer

logger = logging.getLogger(__name__)

GROUP = "snapshots"
RECHECK_EVERY_S = 1.0
LAYER_TIMEOUT_S = 1.0
LAYER_RETRY_S = 1.0


class Hub:
    """The process subscribes once and hands the same text to each viewer: a subscription each costs far more."""

    def __init__(self) -> None:
        self._viewers: dict[str, set[Viewer]] = {}
        self._outgoing: dict[str, str] = {}  # only the newest of each workshop, however slow the layer is
        self._pending = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._through_layer = False

    async def run(self) -> None:
        self._loop = asyncio.get_running_loop()
        layer = get_channel_layer()
        await asyncio.gather(self._subscribe(layer), self._forward(layer), self._recheck())

    async def forward(self) -> None:
        """In place of ``run``, in a process that has no viewers."""
        self._loop, self._through_layer = asyncio.get_running_loop(), True
        await self._forward(get_channel_layer())

    @property
    def viewers(self) -> int:
        return sum(map(len, list(self._viewers.values())))

    def publish(self, workshop: str, text: str) -> None:
        """From any thread."""
        if self._loop:
            self._loop.call_soon_threadsafe(self._queue, workshop, text)

    def join(self, viewer: Viewer) -> None:
        self._viewers.setdefault(viewer.workshop, set()).add(viewer)

    def leave(self, viewer: Viewer) -> None:
        self._viewers.get(viewer.workshop, set()).discard(viewer)

    async def deliver(self, workshop: str, text: str) -> None:
        for viewer in list(self._viewers.get(workshop, ())):
            try:
                await viewer.offer(text)
            except Disconnected:
                self.leave(viewer)

    def _queue(self, workshop: str, text: str) -> None:
        self._outgoing[workshop] = text
        self._pending.set()

    async def _forward(self, layer: Any) -> None:
        """Without Redis, and while it is away, this process's own viewers are served directly."""
        retry_at, clock = 0.0, asyncio.get_running_loop().time
        while await self._pending.wait():
            self._pending.clear()
            outgoing, self._outgoing = self._outgoing, {}
            for workshop, text in outgoing.items():
                if self._through_layer and clock() >= retry_at:
                    try:
                        async with asyncio.timeout(LAYER_TIMEOUT_S):
                            await layer.group_send(GROUP, {"type": "snapshot", "workshop": workshop, "text": text})
                        retry_at = 0.0
                        continue
                    except Exception as error:  # whatever is wrong with the layer, the map must go on
                        if not retry_at:
                            logger.warning("Cannot publish to Redis: %s", str(error) or "no answer")
                        retry_at = clock() + LAYER_RETRY_S
                await self.deliver(workshop, text)

    async def _subscribe(self, layer: Any) -> None:
        if store.shared:
            channel = await self._join_group(layer)
            self._through_layer = True
            await self._listen(layer, channel)

    async def _listen(self, layer: Any, channel: str) -> None:
        while True:
            message = await layer.receive(channel)
            with contained("Sending a snapshot"):
                await self.deliver(message["workshop"], message["text"])

    async def _join_group(self, layer: Any) -> str:
        warned, channel = False, ""
        while True:
            try:
                channel = channel or await layer.new_channel()
                await layer.group_add(GROUP, channel)
            except Exception as error:
                if not warned:
                    logger.warning("Cannot subscribe to Redis: %s", error)
                warned = True
                await asyncio.sleep(LAYER_RETRY_S)
            else:
                return channel

    async def _recheck(self) -> None:
        while True:
            await asyncio.sleep(RECHECK_EVERY_S)
            if viewers := [viewer for group in self._viewers.values() for viewer in group]:
                for viewer in await database_sync_to_async(_no_longer_admitted)(viewers):
                    self.leave(viewer)
                    with suppress(Disconnected):
                        await viewer.refuse()


def _no_longer_admitted(viewers: Collection[Viewer]) -> list[Viewer]:
    with contained("Checking the viewers"):
        ended = lapsed({viewer.admission for viewer in viewers})
        workshops = set(Workshop.objects.values_list("slug", flat=True))
        return [viewer for viewer in viewers if viewer.admission in ended or viewer.workshop not in workshops]
    return []


hub = Hub()
