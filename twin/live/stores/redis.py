"""Live state in Redis. While that is away, the process that runs the engine makes do with its own memory."""

import logging
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

import msgpack
from django.conf import settings
from pydantic import TypeAdapter, ValidationError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.client import Pipeline
from redis.retry import Retry

from twin.live.stores.memory import MemoryStore
from twin.live.stores.store import T, Unavailable

logger = logging.getLogger(__name__)

TIMEOUT_S = 2.0
PROBE_EVERY_S = 0.25
STAMP = 8  # random bytes before each value, by which a reader knows that it has this one already
EVERYTHING = 2**31


class RedisStore:
    shared = True

    def __init__(self) -> None:
        self.away = self.engine_is_here = False
        self._redis = Redis.from_url(
            settings.REDIS_URL, socket_timeout=TIMEOUT_S, socket_connect_timeout=TIMEOUT_S, retry=Retry(NoBackoff(), 0)
        )
        self._memory = MemoryStore()
        self._known: dict[str, tuple[bytes, Any]] = {}
        self._probing = threading.Lock()

    def put(self, key: str, value: T, shape: TypeAdapter[T], keep_s: float) -> None:
        packed = _pack(value, shape)
        if self._ask(lambda batch: batch.set(key, packed, px=round(keep_s * 1000))) is None:
            self._stand_in().put(key, value, shape, keep_s)

    def get(self, key: str, shape: TypeAdapter[T]) -> T | None:
        if known := self._known.get(key):
            if self._ask(lambda batch: batch.getrange(key, 0, STAMP - 1)) == [known[0]]:
                return cast(T, known[1])
            self._known.pop(key, None)
        replies = self._ask(lambda batch: batch.get(key))
        if replies is None:
            return self._memory.get(key, shape)
        if values := _unpack(replies, shape):
            self._known[key] = (replies[0][:STAMP], values[0])
        return values[0] if values else None

    def under(self, prefix: str, shape: TypeAdapter[T]) -> list[T]:
        found = self._ask(lambda batch: batch.keys(f"{prefix}*"))  # there are a few keys for each camera
        replies = None if found is None else self._ask(lambda batch: [batch.get(key) for key in found[0]])
        return self._memory.under(prefix, shape) if replies is None else _unpack(replies, shape)

    def holds(self, keys: Sequence[str]) -> list[bool]:
        replies = self._ask(lambda batch: batch.mget(keys)) if keys else None
        return self._memory.holds(keys) if replies is None else [reply is not None for reply in replies[0]]

    def drop(self, keys: Sequence[str]) -> None:
        self._memory.drop(keys)
        for key in keys:
            self._known.pop(key, None)
        self._ask(lambda batch: [batch.delete(key) for key in keys])

    def push(self, items: Mapping[str, Sequence[T]], shape: TypeAdapter[T], keep_s: float, most: int) -> None:
        def push_all(batch: Pipeline) -> None:
            for key, more in items.items():
                batch.rpush(key, *(_pack(item, shape) for item in more[-most:]))
                batch.ltrim(key, -most, -1)
                batch.pexpire(key, round(keep_s * 1000))

        if self._ask(push_all) is None:
            self._stand_in().push(items, shape, keep_s, most)

    def read(self, key: str, shape: TypeAdapter[T]) -> list[T]:
        replies = self._ask(lambda batch: batch.lrange(key, 0, -1))
        return self._memory.read(key, shape) if replies is None else _unpack(replies[0], shape)

    def take(self, keys: Sequence[str], shape: TypeAdapter[T]) -> list[T]:
        replies = self._ask(lambda batch: [batch.lpop(key, EVERYTHING) for key in keys]) or []
        return self._memory.take(keys, shape) + _unpack([item for reply in replies for item in reply or ()], shape)

    def ring(self, key: str) -> None:
        if self._ask(lambda batch: (batch.rpush(key, b""), batch.ltrim(key, 0, 0))) is None:
            self._memory.ring(key)

    def wait(self, key: str, timeout_s: float) -> None:
        if self._ask(lambda batch: batch.blpop([key], min(timeout_s, TIMEOUT_S / 2))) is None:
            self._memory.wait(key, timeout_s)

    def _ask(self, fill: Callable[[Pipeline], object]) -> list[Any] | None:
        """The replies to a batch of commands. None, and at once, while Redis is away: no tick waits for it twice."""
        if not self.away:
            try:
                with self._redis.pipeline(transaction=False) as batch:
                    fill(batch)
                    return batch.execute()
            except RedisError as error:
                if self._probing.acquire(blocking=False):
                    logger.warning("Redis is away: %s", error)
                    self.away = True
                    threading.Thread(target=self._probe, name="redis-probe", daemon=True).start()
        return None

    def _probe(self) -> None:
        while self.away:
            time.sleep(PROBE_EVERY_S)
            with suppress(RedisError):
                self._redis.set("twin:probe", b"", ex=1)  # one that is full still answers a ping
                self.away = False
        logger.info("Redis is back")
        self._probing.release()

    def _stand_in(self) -> MemoryStore:
        if not self.engine_is_here:
            raise Unavailable
        return self._memory


def _pack(value: T, shape: TypeAdapter[T]) -> bytes:
    packed: bytes = msgpack.packb(shape.dump_python(value), default=str)  # such as a number beyond 64 bits
    return os.urandom(STAMP) + packed


def _unpack(stored: Sequence[bytes | None], shape: TypeAdapter[T]) -> list[T]:
    values = []
    for packed in filter(None, stored):
        with suppress(ValidationError):  # from another release, in the middle of an upgrade
            values.append(shape.validate_python(msgpack.unpackb(packed[STAMP:])))
    return values
