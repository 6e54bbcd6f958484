"""Daphne, with the hub that feeds its sockets."""

import asyncio
from collections.abc import Callable, Sequence

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server

from twin.live.hub import hub
from workshop_twin.asgi import application

BACKLOG = 1024  # every screen of a plant reconnects at once after a restart
HANDSHAKE_WITHIN_S = 60  # and each waits its turn to be admitted
PING_EVERY_S = 10
PONG_WITHIN_S = 20
LARGEST_MESSAGE = 8 * 2**20  # Daphne holds what it sends to this too; 1,000 people are under 100 kB


class WebServer:
    """Once a process, as Twisted's reactor cannot be restarted. ``on_listening`` is given the port."""

    def __init__(
        self,
        host: str,
        port: int,
        on_listening: Callable[[int], None],
        *,
        also: Sequence[str] = (),
        signals: bool = True,
    ) -> None:
        """``also`` holds more endpoints, in Twisted's notation."""
        endpoints = [*build_endpoint_description_strings(host, port), *also]
        self.listened = False
        self._on_listening = on_listening
        self._daphne = Server(
            application,
            endpoints=[f"{each}:backlog={BACKLOG}" for each in endpoints],
            signal_handlers=signals,
            websocket_handshake_timeout=HANDSHAKE_WITHIN_S,
            websocket_connect_timeout=HANDSHAKE_WITHIN_S,
            ping_interval=PING_EVERY_S,
            ping_timeout=PONG_WITHIN_S,
            websocket_timeout=-1,  # a wall display stays for weeks
            websocket_max_message_size=LARGEST_MESSAGE,
            websocket_max_frame_size=LARGEST_MESSAGE,
            ready_callable=self._ready,
            server_name="workshop-twin",
        )

    def run(self) -> None:
        """Until SIGTERM or SIGINT."""
        self._daphne.run()

    def _ready(self) -> None:
        self.listened = True
        self._hub_task = asyncio.get_event_loop().create_task(hub.run())
        self._on_listening(self._daphne.listening_addresses[0][1])
