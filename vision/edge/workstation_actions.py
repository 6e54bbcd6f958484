"""A workstation's joints, its present action, and the events and doubts that follow from them."""

import base64
import io
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np

from vision.actions.announcer import Announcer
from vision.actions.recogniser import Recogniser
from vision.actions.segments import Segment
from vision.actions.sight import Eyes, Sight, View
from vision.actions.spec import STEP_S
from vision.actions.traces import Beat, Trace, dropout
from vision.actions.tracing import file_checksum
from vision.actions.views import judge_sight, usual
from vision.arrays import Floats, Image
from vision.edge.workstation_link import event
from vision.edge.workstation_protocol import Doubt, Event, Settings
from vision.edge.workstation_protocol import View as Verdict
from vision.images import jpeg_bytes, resize
from vision.video.frames import Frame

VIEW_OVER_FRAMES = 30
REMEMBERED_STEPS = 100
STILL_EVERY_STEPS, STILL_SIDE_PX = 3, 400
LEAST_DOUBT_S = 0.5


def jpeg_of(image: Image) -> bytes:
    """As the protocol takes it."""
    return base64.b64encode(jpeg_bytes(image, 85))


class Actions:
    """With no model it still reads joints, so that a station can be set up before it is taught."""

    def __init__(self, folder: Path | None, settings: Settings) -> None:
        self.doubts: list[Doubt] = []
        self._settings = settings
        self._recogniser = Recogniser(folder) if folder else None
        self._eyes = self._recogniser.eyes() if self._recogniser else Eyes()
        encoder = self._recogniser and self._recogniser.encoder_file
        self._encoder = file_checksum(encoder) if encoder else ""
        self._forget()

    def _forget(self) -> None:
        self._beat, self._announcer = Beat(), None
        self._sights: deque[Sight] = deque(maxlen=REMEMBERED_STEPS)
        self._stills: deque[tuple[int, Image]] = deque(maxlen=REMEMBERED_STEPS // STILL_EVERY_STEPS)
        self._views: deque[Verdict] = deque(maxlen=VIEW_OVER_FRAMES)
        self._joints: list[list[float]] = []
        self._eyes.pose.forget()
        if self._recogniser:
            self._recogniser.forget()
            self._announcer = Announcer(self._recogniser.spec.classes, self._recogniser.spec.evidence)

    @property
    def _present(self) -> Segment | None:
        return self._announcer.present if self._announcer else None

    def _time(self, offset_s: float) -> float:
        return (self._beat.origin or 0) + offset_s

    def fields(self) -> dict[str, Any]:
        """Its part of a report."""
        fields: dict[str, Any] = {"joints": self._joints, "view": usual(self._views)}
        if now := self._present:
            fields |= {"action": now.action, "action_since": self._time(now.start), "confidence": now.confidence}
        return fields

    def see(self, frame: Frame, view: View) -> list[Event]:
        if not (steps := self._beat.advance(frame.time)):
            return []
        sight = self._eyes.see(frame, view)
        places = view.shares(view.pixels(sight.joints[:, :2]))
        self._joints = np.column_stack([places, sight.joints[:, 2].clip(0, 1)]).round(3).tolist() * sight.person
        self._views.append(judge_sight(sight, len(view.image)))
        if self._recogniser and (not self._stills or self._beat.step - self._stills[-1][0] >= STILL_EVERY_STEPS):
            size_wh = (view.size_wh * min(1.0, STILL_SIDE_PX / view.size_wh.max())).round().astype(int)
            self._stills.append((self._beat.step, resize(view.image, size_wh.tolist())))
        missed = [dropout(self._sights[-1]) for _ in range(steps - 1)]
        return [news for each in (*missed, sight) for news in self._step(each)]

    def lose_sight(self, time: float) -> list[Event]:
        now = self._present
        self._forget()
        return [event("action.ended", now.action, time, confidence=now.confidence, cut_short=True)] if now else []

    def _step(self, sight: Sight) -> list[Event]:
        self._sights.append(sight)
        if not (self._recogniser and self._announcer):
            return []
        before, events = self._present, []
        if ended := self._announcer.push(self._recogniser.step(sight)):
            segment, scores = ended
            events.append(event("action.ended", segment.action, self._time(segment.end), confidence=segment.confidence))
            if segment.confidence < self._settings.doubt_below:
                self._doubt(segment, scores, self._announcer, self._recogniser.spec.classes)
        if (now := self._present) and (ended or not before):
            events.append(event("action.started", now.action, self._time(now.start), confidence=now.confidence))
        return events

    def _doubt(self, segment: Segment, scores: Floats, announcer: Announcer, classes: tuple[str, ...]) -> None:
        """As much of the segment as is still remembered."""
        oldest = announcer.step - len(self._sights)
        start, end = max(oldest, round(segment.start / STEP_S)), round(segment.end / STEP_S)
        stills = [image for step, image in self._stills if start <= step < end]
        if (end - start) * STEP_S < LEAST_DOUBT_S or not stills or len({image.shape for image in stills}) > 1:
            return
        Trace.of(list(self._sights)[start - oldest : end - oldest], self._encoder).save(trace := io.BytesIO())
        doubt = Doubt(
            kind="action",
            name=segment.action,
            start=self._time(start * STEP_S),
            end=self._time(segment.end),
            confidence=segment.confidence,
            scores={name: min(1.0, round(float(score), 3)) for name, score in zip(classes, scores, strict=True)},
            picture=jpeg_of(np.hstack([stills[len(stills) * sixths // 6] for sixths in (1, 3, 5)])),
            trace=base64.b64encode(trace.getvalue()),
        )
        self.doubts.append(doubt)
