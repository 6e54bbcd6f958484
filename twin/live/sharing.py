"""Live state that requests and the engine share, whether they are in one process or on many machines.

Anything else in a module's variables is seen by its own process alone. What must outlast a restart goes in a row.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Generic

from django.conf import settings
from django.utils.module_loading import import_string
from pydantic import TypeAdapter

from twin.live.stores.store import Store, T

store: Store = import_string(settings.TWIN_LIVE_STORE)()


class _Kind(Generic[T]):
    def __init__(self, name: str, shape: type[T]) -> None:
        self._prefix, self._type = f"twin:{name}:", shape

    @cached_property
    def _shape(self) -> TypeAdapter[T]:
        return TypeAdapter(self._type)

    def _keys(self, keys: Iterable[str]) -> list[str]:
        return [self._prefix + key for key in keys]

    def drop(self, keys: Iterable[str]) -> None:
        store.drop(self._keys(keys))


class Newest(_Kind[T]):
    """The newest value for each key. ``put`` may raise ``Unavailable``."""

    def put(self, key: str, value: T, keep_s: float) -> None:
        store.put(self._prefix + key, value, self._shape, keep_s)

    def get(self, key: str) -> T | None:
        return store.get(self._prefix + key, self._shape)

    def holds(self, keys: Iterable[str]) -> list[bool]:
        return store.holds(self._keys(keys))

    def all(self, beginning: str = "") -> list[T]:
        return store.under(self._prefix + beginning, self._shape)


class Recent(_Kind[T]):
    """The last few values for each key, oldest first. ``push`` may raise ``Unavailable``."""

    def __init__(self, name: str, shape: type[T], *, most: int, keep_s: float) -> None:
        super().__init__(name, shape)
        self._most, self._keep_s = most, keep_s

    def push(self, items: Mapping[str, Sequence[T]]) -> None:
        store.push({self._prefix + key: more for key, more in items.items()}, self._shape, self._keep_s, self._most)

    def read(self, key: str) -> list[T]:
        return store.read(self._prefix + key, self._shape)

    def take(self, keys: Iterable[str]) -> list[T]:
        return store.take(self._keys(keys), self._shape)


class Bell:
    """Cuts one thread's wait short. A ring may be lost, so that thread must look by itself as well."""

    def __init__(self, name: str) -> None:
        self._key = f"twin:bell:{name}"

    def ring(self) -> None:
        store.ring(self._key)

    def wait(self, timeout_s: float) -> None:
        store.wait(self._key, timeout_s)
