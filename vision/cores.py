"""How much work can run side by side."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from vision.errors import InputError, raise_first

Item = TypeVar("Item")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(jobs: Iterable[Callable[[], Item]]) -> Iterator[Item]:
    """Use every core, holding only a few jobs at a time."""
    cores = usable_cores()
    waiting: deque[Future[Item]] = deque()
    errors: list[InputError] = []

    def collect(leave: int) -> Iterator[Item]:
        while len(waiting) > leave:
            try:
                yield waiting.popleft().result()
            except InputError as error:
                errors.append(error)

    with ThreadPoolExecutor(cores) as pool:
        try:
            for job in jobs:
                waiting.append(pool.submit(job))
                yield from collect(2 * cores)
        except Exception:
            yield from collect(0)
            raise
        yield from collect(0)
    raise_first(errors)
