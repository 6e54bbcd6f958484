"""What a store of live state does."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


class Unavailable(Exception):
    """Redis is away, so what was to be stored would reach no one."""


class Store(Protocol):
    """Values are never changed once stored, and expire after ``keep_s``. While the store is away, it reads as empty."""

    shared: bool  # with other processes
    away: bool
    engine_is_here: bool  # so that what is kept in this process alone is still of use

    def put(self, key: str, value: T, shape: TypeAdapter[T], keep_s: float) -> None: ...

    def get(self, key: str, shape: TypeAdapter[T]) -> T | None:
        """The very same object, until another is put."""

    def under(self, prefix: str, shape: TypeAdapter[T]) -> list[T]: ...

    def holds(self, keys: Sequence[str]) -> list[bool]: ...

    def drop(self, keys: Sequence[str]) -> None:
        """Values and lists alike."""

    def push(self, items: Mapping[str, Sequence[T]], shape: TypeAdapter[T], keep_s: float, most: int) -> None:
        """Add to the list at each key, which keeps its ``most`` newest."""

    def read(self, key: str, shape: TypeAdapter[T]) -> list[T]: ...

    def take(self, keys: Sequence[str], shape: TypeAdapter[T]) -> list[T]:
        """Empty these lists."""

    def ring(self, key: str) -> None: ...

    def wait(self, key: str, timeout_s: float) -> None:
        """Until the key is rung, which it may have been since the last wait. For one listener."""
