"""Sending to the server. What cannot be sent is dropped, because an old observation is no evidence."""

import logging
import math
import threading
import time
from collections import defaultdict, deque

from vision.edge.client import Assignment, Client
from vision.edge.people import Report
from vision.errors import InputError
from vision.video.frames import Frame

log = logging.getLogger("twin.edge")

BATCH_EVERY_S = 0.1  # one request for all cameras costs the server far less than one each
MAX_WAITING = 500
WATCHED_PICTURE_EVERY_S = 0.18
IDLE_PICTURE_EVERY_S = (2.0, 4.0)  # the more cameras, the less often; suppressions bear a gap of five seconds
IDLE_PICTURES_A_SECOND = 5
STRAINED_FOR_S = 5.0  # after a frame was dropped
STRAINED_REST_S = 0.1
REPEAT_WARNING_AFTER_S = 300.0


class Uplink:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._reports: deque[tuple[str, Report]] = deque(maxlen=MAX_WAITING)
        self._pictures: dict[Assignment, tuple[Frame, Report]] = {}
        self._picture_times: dict[str, float] = {}
        self._wanted: dict[str, set[str]] = defaultdict(set)
        self._warned: dict[str, float] = {}
        self._strained_until = 0.0

    def add(self, camera: Assignment, report: Report, frame: Frame | None = None) -> None:
        self._reports.append((camera.workshop, report | {"camera": camera.slug}))
        if report.get("dropped"):
            self._strained_until = time.monotonic() + STRAINED_FOR_S
        if frame and frame.time >= self._picture_due(camera):
            self._pictures[camera] = frame, report

    def _picture_due(self, camera: Assignment) -> float:
        least_s, most_s = IDLE_PICTURE_EVERY_S
        idle_s = min(max(least_s, len(self._picture_times) / IDLE_PICTURES_A_SECOND), most_s)
        every_s = WATCHED_PICTURE_EVERY_S if camera.slug in self._wanted[camera.workshop] else idle_s
        last = self._picture_times.get(str(camera), 0.0)
        return (last if last < time.time() + every_s else 0.0) + every_s  # the clock may have been set back

    def send_reports(self, stop: threading.Event) -> None:
        """On a steady beat, which the engine's ticks fall in step with."""
        while not stop.wait(BATCH_EVERY_S - time.monotonic() % BATCH_EVERY_S):
            batches = defaultdict(list)
            for _ in range(len(self._reports)):
                workshop, report = self._reports.popleft()
                batches[workshop].append(report)
            for workshop, reports in batches.items():
                try:
                    self._wanted[workshop] = self._client.send(workshop, reports)
                except InputError as error:
                    self.warn(error)

    def send_pictures(self, stop: threading.Event) -> None:
        """The most overdue first, with a rest after each, so that pictures never starve the counting."""
        rest_s = 0.0
        while not stop.wait(rest_s):
            rest_s = BATCH_EVERY_S / 2
            if camera := min(list(self._pictures), key=self._picture_due, default=None):
                began = time.monotonic()
                frame, report = self._pictures.pop(camera)
                self._picture_times[str(camera)] = frame.time
                try:
                    self._client.send_picture(camera, frame, report)
                except InputError as error:
                    self.warn(error)
                strained = began < self._strained_until
                rest_s = STRAINED_REST_S if strained else min(time.monotonic() - began, BATCH_EVERY_S / 2)

    def warn(self, error: InputError) -> None:
        """Log a failed call, but not each time that it fails again."""
        if time.monotonic() - self._warned.get(str(error), -math.inf) > REPEAT_WARNING_AFTER_S:
            self._warned[str(error)] = time.monotonic()
            log.warning("%s", error)
