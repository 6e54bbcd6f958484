"""The server's cost: pushing snapshots to many viewers, answering the busiest calls, and starting.

CPU times are the server's own. Delays are wall time, and mean something only on an idle machine.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import cv2
import httpx
import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect

from workshop_twin.ports import free_address

WATCH_S = 5.0
STALLED, STALL_S = 20, 35.0  # longer than the server waits for an answer to its ping
CALLS = 100


def cpu_s(*processes: psutil.Process) -> float:
    return sum(process.cpu_times().user + process.cpu_times().system for process in processes)


@contextmanager
def running(home: str, *arguments: str) -> Iterator[psutil.Popen]:
    settings = {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
    with psutil.Popen([sys.executable, *arguments], env=os.environ | settings, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()


async def fan_out(server: psutil.Process, url: str, token: str, viewers: int, *, acks: bool, stalled: int = 0) -> str:
    """The ``stalled`` come on top and stop reading, half of them having acknowledged before."""
    delays: list[float] = []

    async def watch(socket: ClientConnection) -> None:
        async for text in socket:
            delays.append(time.time() - float(str(text[8:40]).split(",")[0]))  # {"time": comes first
            if acks:
                await socket.send("ack")

    async with AsyncExitStack() as stack:
        headers = {"Authorization": f"Bearer {token}"}
        opening = [
            connect(url, additional_headers=headers, proxy=None, open_timeout=300) for _ in range(viewers + stalled)
        ]
        sockets = await asyncio.gather(*map(stack.enter_async_context, opening))
        sockets, asleep = sockets[:viewers], sockets[viewers:]
        for number, socket in enumerate(asleep):
            if number % 2:
                await socket.send("ack")
            socket.transport.pause_reading()
            stack.callback(socket.transport.abort)
        watchers = [asyncio.create_task(watch(socket)) for socket in sockets]
        await asyncio.sleep(2)
        delays.clear()
        before, began, rss = cpu_s(server), time.monotonic(), server.memory_info().rss
        await asyncio.sleep(STALL_S if stalled else WATCH_S)
        grown_mb = (server.memory_info().rss - rss) / 1e6
        used, received, watched_s = cpu_s(server) - before, list(delays), time.monotonic() - began
        await asyncio.gather(*(socket.close() for socket in sockets))
        await asyncio.gather(*watchers, return_exceptions=True)
    each_s = used / len(received)
    return (
        f"{each_s * 1e6:.0f} | {each_s * viewers * 5:.0%} | {len(received) / (viewers * 5 * watched_s):.0%}"
        f" | {np.percentile(received, 95) * 1e3:.0f} | {grown_mb:.0f}"
    )


def time_calls(server: psutil.Process, facts: dict[str, Any]) -> None:
    picture = f"cameras/{facts['seen'][0]['camera']}/picture/"
    jpeg = cv2.imencode(".jpg", np.random.default_rng(0).integers(100, 125, (704, 1088, 3), np.uint8))[1].tobytes()
    calls = [
        ("GET", "snapshot/", b""),
        ("POST", "observations/", json.dumps(facts["seen"]).encode()),
        ("PUT", picture, jpeg),
        ("GET", picture, b""),
        ("GET", "plan/", b""),
        ("GET", "zones/", b""),
    ]
    base = f"http://127.0.0.1:{facts['port']}/api/v1/workshops/{facts['slug']}/"
    print("\n| call | kB | CPU ms | median ms |\n|---|---|---|---|")
    with httpx.Client(base_url=base, headers={"Authorization": f"Bearer {facts['token']}"}, trust_env=False) as client:
        for method, url, body in calls:
            call = partial(client.request, method, url, content=body, timeout=120)
            size_kb = (len(body) or len(call().raise_for_status().content)) / 1e3
            before = cpu_s(server)
            median_ms = np.median([call().raise_for_status().elapsed.total_seconds() for _ in range(CALLS)]) * 1e3
            cpu_ms = (cpu_s(server) - before) / CALLS * 1e3
            print(f"| {method} {url} | {size_kb:.0f} | {cpu_ms:.1f} | {median_ms:.1f} |")


def time_start(home: str) -> None:
    port, began = free_address()[1], time.monotonic()
    with (
        running(home, "-m", "workshop_twin", "serve", f"--port={port}") as serve,
        httpx.Client(trust_env=False) as client,
    ):
        while serve.poll() is None:
            with suppress(httpx.TransportError):
                client.get(f"http://127.0.0.1:{port}/healthz")
                break
            time.sleep(0.05)
        wall_s, used = time.monotonic() - began, cpu_s(serve, *serve.children())
    print(f"\nA warm `serve` answers after {wall_s:.1f} s, of which {used:.1f} s is CPU.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, nargs="*", default=[50, 500])
    counts = parser.parse_args().viewers
    with tempfile.TemporaryDirectory() as home:
        program = "import django; django.setup(); from benchmarks.server_host import host; host()"
        with running(home, "-c", program) as server:
            assert server.stdout
            facts = json.loads(server.stdout.readline())
            print("| socket | viewers | CPU µs a message | of a core at 5 Hz | delivered | p95 ms | MB grown |")
            print("|---" * 7 + "|")
            ours = f"workshops/{facts['slug']}"
            cases = [("ours", ours, viewers, 0) for viewers in counts]
            cases += [(f"ours, beside {STALLED} stalled", ours, viewers, STALLED) for viewers in counts[-1:]]
            cases += [("a Channels consumer", "usual", viewers, 0) for viewers in counts]
            for name, route, viewers, stalled in cases:
                url = f"ws://127.0.0.1:{facts['port']}/ws/{route}/"
                figures = asyncio.run(
                    fan_out(server, url, facts["token"], viewers, acks=route == ours, stalled=stalled)
                )
                print(f"| {name} | {viewers} | {figures} |", flush=True)
        with running(home + "/calls", "-c", program) as server:  # afresh: closed consumers linger in the layer
            assert server.stdout
            time_calls(server, json.loads(server.stdout.readline()))
        time_start(home)


if __name__ == "__main__":
    main()
