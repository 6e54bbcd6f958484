"""The web and engine processes that are running. Each says so every second."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

import psutil
from django.utils.crypto import salted_hmac

from twin.live.connections import IDENTITY
from twin.live.duty import Duty
from twin.live.hub import hub
from twin.live.sharing import Newest
from twin.live.stores.store import Unavailable

SAY_EVERY_S = 1.0
GONE_AFTER_S = 4.0

EngineRole: TypeAlias = Literal["active", "standby"]


@dataclass(frozen=True)
class Process:
    name: str
    web: bool
    engine: EngineRole | None
    memory_bytes: int
    cpu_s: float
    viewers: int
    key_mark: str  # differs where the secret key does


_processes = Newest("process", Process)


def role_of(duty: Duty) -> EngineRole:
    return "active" if duty.active else "standby"


def processes() -> list[Process]:
    """Engines first."""
    return sorted(_processes.all(), key=lambda each: (each.engine is None, each.engine, each.name))


@contextmanager
def present(duty: Duty | None, *, web: bool) -> Iterator[None]:
    name, itself = f"{socket.gethostname()}:{os.getpid()}", psutil.Process()
    key_mark, leaving = salted_hmac(__name__, "", algorithm="sha256").hexdigest()[:8], threading.Event()

    def keep_saying() -> None:
        while not leaving.is_set():
            role, memory, cpu_s = role_of(duty) if duty else None, itself.memory_info().rss, time.process_time()
            now = Process(name, web, role, memory, cpu_s, hub.viewers, key_mark)
            with suppress(Unavailable):
                _processes.put(IDENTITY, now, GONE_AFTER_S)
            leaving.wait(SAY_EVERY_S)

    threading.Thread(target=keep_saying, name="presence", daemon=True).start()
    try:
        yield
    finally:
        leaving.set()
        _processes.drop([IDENTITY])
