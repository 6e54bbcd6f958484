"""What ``benchmarks.cameras`` measures: frames as a viewer sees them, and each process's CPU and memory."""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
import psutil
from websockets.sync.client import connect

from vision.arrays import Floats


class Viewer:
    """Reads the socket as the map does, and notes each camera's progress in each snapshot."""

    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self._url, self._headers = url, headers
        self._stop, self._pool = threading.Event(), ThreadPoolExecutor(1)
        self.arrivals: list[float] = []
        self.people: list[int] = []
        self.progress: list[list[tuple[int, float, bool, bool]]] = []  # frames, seen, whether ok, whether slowed

    def __enter__(self) -> Self:
        self._watching = self._pool.submit(self._watch)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._pool.shutdown()
        self._watching.result()

    def _watch(self) -> None:
        with connect(self._url, additional_headers=self._headers, proxy=None, open_timeout=60) as socket:
            while not self._stop.is_set():
                text, arrived = socket.recv(60), time.time()
                socket.send("ack")
                snapshot = json.loads(text)
                self.progress.append(
                    [
                        (camera.get("frames", 0), camera.get("seen", 0), camera["status"] == "ok", "slowed" in camera)
                        for camera in snapshot["cameras"].values()
                    ]
                )
                self.people.append(len(snapshot["people"]))
                self.arrivals.append(arrived)


@dataclass(frozen=True)
class CameraFigures:
    published: int
    analysed: int
    delays_s: Floats  # for each published frame, until the first snapshot that holds it or a later one
    ok: float  # shares of the snapshots
    slowed: float

    @classmethod
    def of(cls, viewer: Viewer, camera: int, sends: Sequence[float], began: float, ended: float) -> "CameraFigures":
        """A snapshot's ``seen`` is the edge's time for the newest frame in it, and names the frame sent nearest to it.

        Whatever holds every frame up before the edge reads its clock would hide in that. The streams' last frames are
        far apart, so they show how long this is, and it is taken off before the frames are matched.
        """
        arrivals, sent = np.array(viewer.arrivals), np.array(sends)
        frames, seen, ok, slowed = np.array([row[camera] for row in viewer.progress], float).T
        held_s = seen[-1] - sent[np.abs(sent - seen[-1]).argmin()]
        newest = np.maximum.accumulate(np.searchsorted((sent[1:] + sent[:-1]) / 2, seen - held_s))
        published = np.arange(*np.searchsorted(sent, (began, ended)))
        shown = np.append(arrivals, np.inf)[np.searchsorted(newest, published)]
        first, last = np.searchsorted(arrivals, (began, ended))
        analysed = int(frames[last] - frames[first])
        return cls(len(published), analysed, shown - sent[published], ok[first:last].mean(), slowed[first:last].mean())


class Processes:
    """Those of ``serve`` by their commands, and the benchmark's own."""

    def __init__(self, serve: psutil.Process) -> None:
        self._serve = serve
        self._cpu_s: dict[tuple[str, int], float] = {}
        self.memory_mb: list[dict[str, tuple[float, float]]] = []  # PSS and RSS at each look
        self._ours = [psutil.Process(), *(each for each in psutil.Process().children() if each.pid != serve.pid)]
        self.look()
        self._before = dict(self._cpu_s)

    def look(self) -> None:
        """Call it every few seconds: a job's process is charged only with what it had used when last looked at."""
        memory_mb = {}
        for process in (self._serve, *self._serve.children(recursive=True), *self._ours):
            with suppress(psutil.NoSuchProcess):
                words = [word for word in process.cmdline()[3:5] if not word.startswith("-")]
                name = "benchmark" if process in self._ours else " ".join(words)
                self._cpu_s[name, process.pid] = sum(process.cpu_times()[:2])
                if process not in self._ours:
                    memory = process.memory_full_info()
                    memory_mb[name] = (getattr(memory, "pss", memory.rss) / 1e6, memory.rss / 1e6)
        self.memory_mb.append(memory_mb)

    def cpu_s(self) -> dict[str, float]:
        used: dict[str, float] = defaultdict(float)
        for key, seconds in self._cpu_s.items():
            used[key[0]] += seconds - self._before.get(key, 0)
        return used
