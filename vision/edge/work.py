"""One job's thread, and what its pipeline is given to work with."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from vision.edge.client import Client
from vision.edge.jobs import Job
from vision.errors import InputError
from vision.video.frames import Frame

log = logging.getLogger("twin.edge")

NICENESS = 5  # counting people comes first
RETRY_S = 5.0


@dataclass(frozen=True)
class Seen:
    frame: Frame
    status: str  # only "ok" is evidence
    people: list[list[float]]  # boxes, from a camera that also counts people


class Frames:
    """The newest frame of a camera. Those that a slow pipeline does not take in time are dropped."""

    def __init__(self) -> None:
        self._newest: Seen | None = None
        self._arrived = threading.Condition()

    def offer(self, seen: Seen) -> None:
        with self._arrived:
            self._newest = seen
            self._arrived.notify()

    def next(self, timeout_s: float) -> Seen | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout_s)
            seen, self._newest = self._newest, None
        return seen


@dataclass(frozen=True)
class Work:
    job: Job
    client: Client
    folder: Path  # the job's own, kept over restarts
    models: Mapping[str, Path]  # by role
    frames: Frames = field(default_factory=Frames)
    stop: threading.Event = field(default_factory=threading.Event)
    failures: dict[str, InputError] = field(default_factory=dict)  # of its models, by checksum

    def loading(self, role: str) -> AbstractContextManager[None]:
        """Around the loading of this model, so that the server hears if it fails."""
        return noting(self.job.models.get(role), self.failures)


@contextmanager
def noting(checksum: str | None, failures: dict[str, InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if checksum:
            failures[checksum] = error
        raise
    failures.pop(checksum or "", None)


Pipeline: TypeAlias = Callable[[Work], None]  # it runs until ``stop``; if it fails, it is started again


def start(pipeline: Pipeline, work: Work) -> threading.Thread:
    def run() -> None:
        if sys.platform == "linux":  # where each thread has its own priority
            os.nice(NICENESS)
        told = ""
        while not work.stop.is_set():
            try:
                work.folder.mkdir(parents=True, exist_ok=True)
                pipeline(work)
            except Exception as error:  # whatever one station does, the people are still watched
                if repr(error) != told:
                    told = repr(error)
                    log.exception("Station %s failed", work.job)
            work.stop.wait(RETRY_S)

    thread = threading.Thread(target=run, name=f"job {work.job}", daemon=True)
    thread.start()
    return thread
