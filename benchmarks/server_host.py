"""The server that ``benchmarks.server`` measures: the demo workshop, with one snapshot of 60 people sent at 5 Hz.

Beside the twin's socket it has the usual Channels consumer, one group member a socket, to compare with.
"""

import asyncio
import json
import time
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django.urls import path

from simulator.hall import demo_plan
from simulator.observations import observe
from simulator.world import World
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.engine import Engine
from twin.layout.plans import create_workshop
from twin.live.hub import hub
from twin.live.snapshots import keep_snapshot
from workshop_twin.asgi import sockets
from workshop_twin.command import DatabaseCommand
from workshop_twin.webserver import WebServer


class UsualConsumer(AsyncJsonWebsocketConsumer):
    groups = ["usual"]

    async def snapshot(self, message: dict[str, Any]) -> None:
        await self.send_json(message["snapshot"])


def host() -> None:
    """Prints one line of JSON when it listens."""
    DatabaseCommand().prepare()
    plan = demo_plan()
    create_workshop(plan, None)
    engine, newest = Engine(plan), {}
    for arrival, observation in observe(World(plan, workers=60, duration_s=3)):
        engine.observe(observation, arrival)
        snapshot = engine.step(arrival).snapshot
        newest[observation.camera] = observation.model_dump()
    layer: Any = get_channel_layer()
    sockets.insert(0, path("ws/usual/", UsualConsumer.as_asgi()))  # type: ignore[arg-type]

    async def publish() -> None:
        while True:
            await asyncio.sleep(0.2 - time.time() % 0.2)
            snapshot["time"] = time.time()
            hub.publish(plan.slug, keep_snapshot(plan.slug, snapshot))
            await layer.group_send("usual", {"type": "snapshot", "snapshot": snapshot})

    tasks = []
    facts = {"slug": plan.slug, "token": create_token("bench", Role.ADMIN, None)[1], "seen": list(newest.values())}

    def on_listening(port: int) -> None:
        tasks.append(asyncio.get_event_loop().create_task(publish()))
        print(json.dumps({**facts, "port": port}), flush=True)

    WebServer("127.0.0.1", 0, on_listening).run()
