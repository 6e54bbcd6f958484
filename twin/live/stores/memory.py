"""Live state in this process. Values are kept as they are, so it costs next to nothing."""

import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from twin.live.stores.store import T


class MemoryStore:
    shared = away = False

    def __init__(self) -> None:
        self.engine_is_here = False
        self._entries: dict[str, tuple[float, Any]] = {}  # with the time when each expires
        self._bells: dict[str, threading.Event] = {}
        self._lock = threading.RLock()

    def put(self, key: str, value: T, shape: TypeAdapter[T], keep_s: float) -> None:
        with self._lock:
            self._entries[key] = (time.monotonic() + keep_s, value)

    def get(self, key: str, shape: TypeAdapter[T]) -> T | None:
        value: T | None = self._unexpired(key)
        return value

    def under(self, prefix: str, shape: TypeAdapter[T]) -> list[T]:
        found = (self.get(key, shape) for key in list(self._entries) if key.startswith(prefix))
        return [value for value in found if value is not None]

    def holds(self, keys: Sequence[str]) -> list[bool]:
        return [self._unexpired(key) is not None for key in keys]

    def drop(self, keys: Sequence[str]) -> None:
        with self._lock:
            for key in keys:
                self._entries.pop(key, None)

    def push(self, items: Mapping[str, Sequence[T]], shape: TypeAdapter[T], keep_s: float, most: int) -> None:
        with self._lock:
            for key, more in items.items():
                kept = self._unexpired(key) or deque(maxlen=most)
                kept.extend(more)
                self._entries[key] = (time.monotonic() + keep_s, kept)

    def read(self, key: str, shape: TypeAdapter[T]) -> list[T]:
        with self._lock:
            return list(self._unexpired(key) or ())

    def take(self, keys: Sequence[str], shape: TypeAdapter[T]) -> list[T]:
        with self._lock:
            taken = [item for key in keys for item in self._unexpired(key) or ()]
            self.drop(keys)
        return taken

    def ring(self, key: str) -> None:
        self._bells.setdefault(key, threading.Event()).set()

    def wait(self, key: str, timeout_s: float) -> None:
        bell = self._bells.setdefault(key, threading.Event())
        bell.wait(timeout_s)
        bell.clear()

    def _unexpired(self, key: str) -> Any:
        with self._lock:
            expires, value = self._entries.get(key, (0.0, None))
            if time.monotonic() < expires:
                return value
            self._entries.pop(key, None)
            return None
