"""The pipeline of a workstation's camera: frames in; joints, actions and gestures out."""

import math
import time
from typing import Any

from vision.actions.sight import View
from vision.edge.work import Seen, Work
from vision.edge.workstation_actions import Actions
from vision.edge.workstation_clips import Recorder
from vision.edge.workstation_gestures import Gestures
from vision.edge.workstation_link import Link, event
from vision.edge.workstation_protocol import Event, Problem, Report, Settings
from vision.errors import InputError
from vision.video.frames import Frame

BLIND_AFTER_S = 2.0  # without a frame analysed; a whole step can pass in that time
LATE_S = 3.0
LOAD_AGAIN_S = 30.0


def run(work: Work) -> None:
    link = Link(work)
    station = Station(work, link)
    try:
        while not work.stop.is_set():
            if (seen := work.frames.next(0.5)) or time.monotonic() - station.offered_at > BLIND_AFTER_S:
                station.take(seen)
    finally:
        station.end()
        link.close()


class Station:
    def __init__(self, work: Work, link: Link) -> None:
        self.offered_at = time.monotonic()
        self._work, self._link = work, link
        self._settings = Settings.model_validate(work.job.settings)
        self._recorder = Recorder(link)
        self._watchers: list[Actions | Gestures] = []
        self._blind: str | None = "starting"
        self._seen_at = time.time()
        self._problem: Problem | None = None
        self._failed_at = -math.inf
        self._doubted_at: dict[str, float] = {}

    def take(self, seen: Seen | None) -> None:
        """A frame, or None when none has come for too long."""
        self.offered_at = time.monotonic() if seen else self.offered_at
        status, events = seen.status if seen else "offline", list[Event]()
        self._recorder.offer(seen.frame if seen and status == "ok" else None)
        fields: dict[str, Any] = {"time": time.time(), "recorded_s": self._recorder.recorded_s}
        if seen and status == "ok":
            frame = seen.frame
            fields |= {"time": frame.time, "aspect": frame.size_wh[0] / frame.size_wh[1]}
            status = "overloaded" if time.time() - frame.time > LATE_S else self._analyse(frame, events)
        if status == "ok":
            for watcher in self._watchers:
                fields |= watcher.fields()
        else:
            events += self._go_blind(status)
        problem = self._problem if status == "no-model" else None
        self._link.tell(Report(status=status, problem=problem, **fields), events)
        self._send_doubts()

    def end(self) -> None:
        """So that no robot is left waiting for a gesture's end."""
        self._recorder.offer(None)
        if events := self._go_blind("offline"):
            self._link.tell(Report(time=time.time(), status="offline"), events)

    def _analyse(self, frame: Frame, events: list[Event]) -> str:
        if time.monotonic() - self._failed_at < LOAD_AGAIN_S:
            return "no-model"
        if self._link.lost_events.is_set():
            self._link.lost_events.clear()
            events += self._go_blind("offline")
        if not 0 <= frame.time - self._seen_at <= BLIND_AFTER_S:
            events += self._go_blind("overloaded")
        try:
            self._watchers = self._watchers or self._load()
            view = View.of(frame, self._settings.region)
            news = [each for watcher in self._watchers for each in watcher.see(frame, view)]
        except InputError as error:
            fields = {name: str(value)[:500] for name, value in error.fields.items()}
            self._problem, self._failed_at = Problem(template=error.template, fields=fields), time.monotonic()
            return "no-model"
        if self._blind:
            events.append(event("blind.ended", self._blind, frame.time))
        events += news
        self._blind, self._seen_at = None, frame.time
        return "ok"

    def _load(self) -> list[Actions | Gestures]:
        actions, gestures = self._work.models.get("actions"), self._work.models.get("gestures")
        with self._work.loading("gestures"):
            watchers: list[Actions | Gestures] = []
            watchers += [Gestures(gestures, self._settings, alone=not actions)] if gestures else []
        with self._work.loading("actions"):
            return [*watchers, Actions(actions, self._settings)] if actions or not gestures else watchers

    def _go_blind(self, cause: str) -> list[Event]:
        """From the last frame that was analysed."""
        if self._blind:
            return []
        self._blind = cause
        ended = [each for watcher in self._watchers for each in watcher.lose_sight(self._seen_at)]
        return [*ended, event("blind.started", cause, self._seen_at)]

    def _send_doubts(self) -> None:
        for watcher in self._watchers:
            for doubt in watcher.doubts if self._settings.doubt_below else ():
                if abs(doubt.end - self._doubted_at.get(doubt.kind, -math.inf)) >= self._settings.doubt_every_s:
                    self._doubted_at[doubt.kind] = doubt.end
                    self._link.doubt(doubt)
            watcher.doubts.clear()
