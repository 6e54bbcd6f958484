"""Letting reports and inspections have only the CPU that watching people leaves, where both share a machine.

They run in threads of the engine's process. A lower priority would not do: a thread that is kept waiting while it holds
Python's lock keeps the engine waiting too. So they run at full speed, and rest in between.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil
from django.conf import settings

from vision.cores import usable_cores

LOOK_EVERY_S = 2.0
LIGHT_SHARE = 0.35  # of the machine; an edge that uses less is not worth resting for
KEPT_CORES = 0.8  # for the engine, the pages, and what a starved edge would use if it could
LEAST_CORES = 0.04
LONGEST_REST_S = 10.0


class EdgeLoad:
    """The cores that the edge beside this process has used lately: none, unless ``serve`` started both."""

    def __init__(self) -> None:
        self._edge: psutil.Process | None = None
        self._cores, self._cpu_s, self._looked = 0.0, 0.0, 0.0
        self._lock = threading.Lock()

    def __call__(self) -> float:
        with self._lock:
            if settings.TWIN_WORK_NICE and abs(time.time() - self._looked) >= LOOK_EVERY_S:
                self._cores = 0.0
                with suppress(psutil.Error):
                    self._look()
                self._looked = time.time()
            return self._cores

    def _look(self) -> None:
        if not (self._edge and self._edge.is_running()):
            parent = psutil.Process().parent()
            family = parent.children() if parent and "serve" in parent.cmdline() else []
            self._edge = next((each for each in family if "edge" in each.cmdline()), None)
            self._cpu_s, self._looked = 0.0, self._edge.create_time() if self._edge else 0.0
        if self._edge:
            before, self._cpu_s = self._cpu_s, sum(self._edge.cpu_times()[:2])
            self._cores = (self._cpu_s - before) / max(time.time() - self._looked, LOOK_EVERY_S)


class Pace:
    """One kind of work, which may have half of what is spare."""

    def __init__(self, edge_cores: Callable[[], float]) -> None:
        self._edge_cores = edge_cores
        self._free_at = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until earlier work of this kind is paid for, and then charge for what is done inside."""
        time.sleep(max(0.0, self._free_at - time.monotonic()))
        began, cpu_s = time.monotonic(), time.thread_time()
        try:
            yield
        finally:
            if (busy := self._edge_cores()) > LIGHT_SHARE * usable_cores():
                cost_s = (time.thread_time() - cpu_s) / max(LEAST_CORES, (usable_cores() - busy - KEPT_CORES) / 2)
                with self._lock:
                    self._free_at = min(max(self._free_at, began) + cost_s, time.monotonic() + LONGEST_REST_S)


def cameras_are_busy() -> bool:
    return _edge_load() > LIGHT_SHARE * usable_cores()


_edge_load = EdgeLoad()
reports, inspections = Pace(_edge_load), Pace(_edge_load)
