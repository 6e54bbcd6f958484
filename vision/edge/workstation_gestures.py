"""Steady detections of a gesture as start and end events."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vision.actions.sight import View
from vision.arrays import Floats
from vision.boxes import Detections, iou
from vision.detection.detector import Detector
from vision.edge.workstation_actions import jpeg_of
from vision.edge.workstation_cover import Cover
from vision.edge.workstation_link import event
from vision.edge.workstation_protocol import Box, Doubt, Event, Settings
from vision.video.frames import Frame

KEEP_SHARE = 0.6  # of the threshold: a weaker detection starts no gesture, but keeps one going
SAME_HANDS_IOU = 0.5
DOUBTFUL_FOR_S = 0.5  # any change of gesture is doubtful for less
MAX_BOXES = 10
EARLY_S = 0.02  # frames jitter round their beat


@dataclass
class _Run:
    since: float
    scores: float = 0.0
    frames: int = 0
    started: bool = False
    missing_since: float | None = None


class Steady:
    """A gesture starts when it has been seen for a while without a break, and ends when it has not been for a while."""

    def __init__(self, min_score: float, start_s: float, end_s: float) -> None:
        self._min_score, self._start_s, self._end_s = min_score, start_s - EARLY_S, end_s - EARLY_S
        self._runs: dict[str, _Run] = {}

    @property
    def started(self) -> set[str]:
        return {name for name, run in self._runs.items() if run.started}

    def push(self, time: float, scores: Mapping[str, float]) -> list[Event]:
        events = []
        for name, run in list(self._runs.items()):
            if scores.get(name, 0) < KEEP_SHARE * self._min_score:
                run.missing_since = time if run.missing_since is None else run.missing_since
                if not run.started or time - run.missing_since >= self._end_s:
                    events += self._end(name, run.missing_since)
        for name, score in scores.items():
            if score >= self._min_score * (KEEP_SHARE if name in self._runs else 1):
                run = self._runs.setdefault(name, _Run(time))
                run.scores, run.frames, run.missing_since = run.scores + score, run.frames + 1, None
                if not run.started and time - run.since >= self._start_s and score >= self._min_score:
                    run.started = True
                    events.append(event("gesture.started", name, run.since, confidence=run.scores / run.frames))
        return events

    def cut_short(self, time: float) -> list[Event]:
        return [ended for name in list(self._runs) for ended in self._end(name, time, cut_short=True)]

    def _end(self, name: str, time: float, *, cut_short: bool = False) -> list[Event]:
        run = self._runs.pop(name)
        ended = event("gesture.ended", name, time, confidence=run.scores / run.frames, cut_short=cut_short)
        return [ended] if run.started else []


class Gestures:
    def __init__(self, folder: Path, settings: Settings, *, alone: bool = False) -> None:
        """``alone``: no joints are read beside it, so it has to notice by itself when the bench is hidden."""
        self.doubts: list[Doubt] = []
        self._cover = Cover() if alone else None
        self._hides_after_s = settings.gesture_start_s - EARLY_S  # anything shorter can hide no gesture
        self._hidden_since: float | None = None
        self._blind = False
        self._detector = Detector(folder)
        self._min_score = self._detector.spec.min_score
        self._steady = Steady(self._min_score, settings.gesture_start_s, settings.gesture_end_s)
        self._boxes: list[Box] = []
        self._doubtful_since: float | None = None

    def fields(self) -> dict[str, Any]:
        """Its part of a report."""
        return {"gestures": [box for box in self._boxes if box.name in self._steady.started]}

    def see(self, frame: Frame, view: View) -> list[Event]:
        found = self._detector.detect(view.image, KEEP_SHARE * self._min_score)
        found = found[np.argsort(-found.scores)[:MAX_BOXES]]
        # Gestures look alike, and one pair of hands makes only the likeliest.
        outdone = np.triu(iou(found.xyxy, found.xyxy) > SAME_HANDS_IOU, 1).sum(axis=0) > 0
        best = found[~outdone]
        self._boxes = self._named(best, view.shares(best.xyxy.reshape(-1, 2)))
        if not len(best) or (
            best.scores[0] >= self._min_score and not (found.scores[outdone] >= self._min_score).any()
        ):
            self._doubtful_since = None
        elif self._doubtful_since is None:
            self._doubtful_since = frame.time
        elif frame.time - self._doubtful_since >= DOUBTFUL_FOR_S:
            self._doubt(self._doubtful_since, frame.time, view, best)
        sight = self._sight(frame.time, view, found=bool(len(best) and best.scores[0] >= self._min_score))
        return sight + self._steady.push(frame.time, {box.name: box.score for box in reversed(self._boxes)})

    def lose_sight(self, time: float) -> list[Event]:
        self._boxes, self._doubtful_since = [], None
        return self._steady.cut_short(time)

    def _sight(self, time: float, view: View, *, found: bool) -> list[Event]:
        if not (self._cover and self._cover.hides(view.image, found=found)):
            was_blind, self._blind, self._hidden_since = self._blind, False, None
            return [event("blind.ended", "blocked", time)] if was_blind else []
        since = self._hidden_since = time if self._hidden_since is None else self._hidden_since
        if self._blind or time - since < self._hides_after_s:
            return []
        self._blind = True
        return [*self._steady.cut_short(since), event("blind.started", "blocked", since)]

    def _named(self, found: Detections, shares: Floats) -> list[Box]:
        rows = zip(found.class_ids.tolist(), shares.reshape(-1, 4).clip(0, 1).round(4), found.scores, strict=True)
        classes = self._detector.spec.classes
        return [
            Box(name=classes[number], xyxy=xyxy.tolist(), score=round(float(score), 3)) for number, xyxy, score in rows
        ]

    def _doubt(self, start: float, end: float, view: View, best: Detections) -> None:
        boxes = self._named(best, best.xyxy.reshape(-1, 2) / view.size_wh)
        name, score, picture = boxes[0].name, boxes[0].score, jpeg_of(view.image)
        self._doubtful_since = None
        self.doubts.append(
            Doubt(kind="gesture", name=name, start=start, end=end, confidence=score, boxes=boxes, picture=picture)
        )
