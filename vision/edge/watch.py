"""One camera's thread: it keeps the newest frame ready, and reconnects for ever."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable

from vision.edge.client import Assignment
from vision.edge.health import Health
from vision.edge.people import new_lookout
from vision.errors import InputError, Refused
from vision.video.frames import Frame, Opener

log = logging.getLogger("twin.edge")

NICENESS = 4  # or many decoders would starve the few threads that find people
RETRY_S = 1.0
REFUSED_RETRY_S = 300.0  # cameras lock out a client that keeps giving a wrong password


class Watch:
    def __init__(self, camera: Assignment, opener: Opener, health: Health, ready: Callable[["Watch"], None]) -> None:
        """``ready`` is called when a frame waits, and not again until ``done``: a camera holds one place in line."""
        self.camera = camera
        self.health = health
        self.lookout = new_lookout() if camera.counts_people else None
        self.problem: InputError | None = None
        self.stop = threading.Event()
        self._opener = opener
        self._ready = ready
        self._lock = threading.Lock()
        self._newest: Frame | None = None
        self._dropped = 0
        self._in_line = False
        self._failed_at = 0.0
        self.thread = threading.Thread(target=self._run, name=f"camera {camera}", daemon=True)
        self.thread.start()

    def take(self) -> tuple[Frame, int]:
        """The newest frame, and how many were dropped since the last one taken."""
        with self._lock:
            assert self._newest is not None
            taken = self._newest, self._dropped
            self._newest, self._dropped = None, 0
        return taken

    def done(self) -> None:
        with self._lock:
            self._in_line = self._newest is not None
            if self._in_line:
                self._ready(self)

    def _offer(self, frame: Frame) -> None:
        with self._lock:
            self._dropped += (self._newest is not None) + frame.skipped
            self._newest = frame
            if not self._in_line:
                self._in_line = True
                self._ready(self)

    def _run(self) -> None:
        if sys.platform == "linux":  # where each thread has its own priority
            os.nice(NICENESS)
        while not self.stop.is_set():
            try:
                for frame in self._opener(self.camera.source, self.camera.fps, self.stop):
                    self._offer(frame)
            except Exception as error:  # whatever one source does, the other cameras carry on
                self.fail(error)
            self.stop.wait(REFUSED_RETRY_S if isinstance(self.problem, Refused) else RETRY_S)

    def fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):  # only its kind is told, since its text may quote the address
            error = InputError("The source failed unexpectedly (%(cause)s).", cause=type(error).__name__)
        if str(error) != str(self.problem):
            log.warning("Camera %s: %s", self.camera, error)
        self.problem, self._failed_at = error, time.time()

    def recover(self, frame: Frame) -> None:
        """This frame was analysed. One from before the fault proves nothing."""
        if self.problem and not frame.time <= self._failed_at <= time.time():  # the clock may have been set back
            log.info("Camera %s is back.", self.camera)
            self.problem = None

    def outage(self) -> dict[str, object] | None:
        """An observation that says why there are no frames, when that is known."""
        if (problem := self.problem) is None:
            return None
        fields = {name: str(value)[:2000] for name, value in problem.fields.items()}
        return {"time": time.time(), "status": "offline", "problem": {"template": problem.template, "fields": fields}}
