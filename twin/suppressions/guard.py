"""Checking one suppression against its camera's pictures. It holds only while they show what was confirmed."""

import math

import cv2
import numpy as np

from twin.suppressions.likeness import Likeness, Look, cut_out
from twin.suppressions.models import Pause, Suppression
from twin.tracking.masks import Mask, own_boxes
from vision.arrays import Floats, Image

COUNTED_SCORE = 0.5  # a fainter box may be no one, and so explains no change
CHANGED_S = 1.0  # someone who only passes is followed by the tracker meanwhile
BLIND_S = 60.0
ALONE_S = 40.0  # as long as the tracker keeps anyone who stands hidden
GONE_S = 30.0  # without its box, and looking different
UNDETECTED_S = 300.0  # without its box, however it looks
LONGEST_GAP_S = 5.0  # between pictures; for longer, nothing was watched


class Guard:
    def __init__(self, suppression: Suppression, now: float) -> None:
        self._camera, self._box = suppression.camera, np.array(suppression.box)
        patch = cv2.imdecode(np.frombuffer(suppression.patch, np.uint8), cv2.IMREAD_COLOR)
        assert patch is not None
        self._likeness = Likeness(patch)
        self._checked = now
        self._changed = suppression.pause == Pause.CHANGED
        self._changed_from: float | None = None
        self._alone_from: float | None = None
        self._counting = True  # the tracker may be following the object itself
        self._clear_before = -math.inf
        self._undetected_s = self._away_s = 0.0

    def check(self, image: Image, boxes: Floats, taken: float, now: float) -> None:
        """Take in a picture with its boxes and their scores, in shares of it."""
        boxes = boxes[(boxes[:, 2:4] > boxes[:, :2]).all(axis=1)]
        _, row = own_boxes(np.zeros(1, int), self._box[None], np.zeros(len(boxes), int), boxes[:, :4])
        own = np.isin(np.arange(len(boxes)), row)
        others = boxes[~own & (boxes[:, 4] >= COUNTED_SCORE), :4]
        corner, size = np.tile(self._box[:2], 2), np.tile(self._box[2:] - self._box[:2], 2)
        look = self._likeness.look(cut_out(image, self._box.tolist()), (others - corner) / size)
        elapsed_s, self._checked = min(max(taken - self._checked, 0), LONGEST_GAP_S), taken

        if own.any():
            self._undetected_s = self._away_s = 0.0
        elif look is not Look.HIDDEN:
            self._undetected_s += elapsed_s
            self._away_s = self._away_s + elapsed_s if look is Look.CHANGED else 0.0

        if look is Look.CHANGED:
            self._changed_from = taken if self._changed_from is None else self._changed_from
            self._changed |= taken - self._changed_from >= CHANGED_S
        elif look is not Look.HIDDEN:
            self._changed, self._changed_from = False, None
        self._counting |= self._changed

        self._alone_from = (taken if self._alone_from is None else self._alone_from) if look is Look.ALONE else None
        if self._alone_from is not None and self._counting:
            self._clear_before, self._counting = now, False
        elif self._alone_from is not None and taken - self._alone_from >= ALONE_S:
            self._clear_before = max(self._clear_before, taken - ALONE_S)

    @property
    def in_doubt(self) -> bool:
        """Whether the next picture may pause it, and so is wanted soon."""
        return self._changed_from is not None and not self._changed

    @property
    def gone(self) -> bool:
        return self._away_s >= GONE_S or self._undetected_s >= UNDETECTED_S

    def pause(self, now: float) -> str:
        if now - self._checked >= BLIND_S:
            self._counting = True
            return Pause.BLIND
        return Pause.CHANGED if self._changed else ""

    def mask(self) -> Mask:
        left, top, right, bottom = self._box.tolist()
        return Mask(self._camera, (left, top, right, bottom), self._checked + BLIND_S, self._clear_before)
