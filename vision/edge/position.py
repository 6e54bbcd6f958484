"""Noticing that a camera no longer points where it did, by the corners that it sees."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.arrays import Floats, Image

WIDTH_PX, HEIGHT_PX = 384, 288
TOLERANCE_PX = 4.0  # about 1% of the width: 15 cm on the floor for a wide lens 8 m up
CELL_PX = 48
MIN_CELLS = 6
GLIMPSE_PX = 3
SAME_CONTRAST = 0.3  # a corner that moves by a pixel changes by more than this share of its contrast
CHECK_EVERY_S = 1.0
CHECKS_TO_CONFIRM = 2  # a gust or a passing crane shakes a camera for less


@dataclass(frozen=True)
class Corners:
    xy: Floats
    descriptors: Image

    @classmethod
    def of(cls, grey: Image) -> "Corners":
        # One size for all, so that a stream whose resolution changes still matches.
        small = cv2.resize(grey, (WIDTH_PX, HEIGHT_PX), interpolation=cv2.INTER_AREA)
        found = cv2.goodFeaturesToTrack(small, 250, 0.005, 10)
        points = [] if found is None else [cv2.KeyPoint(x, y, 31, 0) for x, y in found.reshape(-1, 2).tolist()]
        kept, descriptors = cv2.ORB.create(edgeThreshold=16).compute(small, points)
        return cls(np.array([point.pt for point in kept], np.float32).reshape(-1, 2), descriptors)


def _spread(xy: Floats) -> int:
    """Cells that hold a corner. Counting these keeps a clock printed on the picture from outvoting the scene."""
    return len(set((xy // CELL_PX @ (1, WIDTH_PX)).tolist()))


def compare(then: Corners, now: Corners) -> Literal["same", "shifted", "unlike"]:
    if not len(then.xy) or not len(now.xy):
        return "unlike"
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(then.descriptors, now.descriptors)
    before, after = then.xy[[match.queryIdx for match in matches]], now.xy[[match.trainIdx for match in matches]]
    stayed = np.linalg.norm(after - before, axis=1) <= TOLERANCE_PX
    in_place = _spread(before[stayed])
    if _spread(before[~stayed]) > max(in_place, MIN_CELLS):
        _, agree = cv2.findHomography(before[~stayed], after[~stayed], cv2.RANSAC, 2.0, maxIters=300)
        if agree is not None and _spread(before[~stayed][agree.ravel() > 0]) > max(in_place, 2 * MIN_CELLS):
            return "shifted"
    return "same" if in_place >= _spread(then.xy) / 4 else "unlike"


class _Glimpse:
    """The pixels round the corners of a picture that was in place. Comparing these costs a twentieth of matching."""

    def __init__(self, grey: Image, corners: Corners) -> None:
        self._shape, self._xy = grey.shape, corners.xy
        columns, rows = (corners.xy * grey.shape[::-1] / (WIDTH_PX, HEIGHT_PX)).astype(int).T
        around = np.arange(-GLIMPSE_PX, GLIMPSE_PX + 1)
        self._where = np.ravel_multi_index(
            (rows[:, None, None] + around[:, None], columns[:, None, None] + around), grey.shape, mode="clip"
        ).reshape(len(rows), len(around) ** 2)
        self._levels = grey.take(self._where).astype(int)

    def is_like(self, grey: Image) -> bool:
        if grey.shape != self._shape or _spread(self._xy) < MIN_CELLS:
            return False
        same = np.abs(grey.take(self._where) - self._levels).max(axis=1) < SAME_CONTRAST * np.ptp(self._levels, axis=1)
        return bool(same.mean() > 1 / 2) and _spread(self._xy[same]) > _spread(self._xy) * 2 / 3


class Position:
    """The reference catches slow creep. The last picture in place carries us through changes of light and stock."""

    def __init__(self, reference: Image | None = None) -> None:
        self._reference = self._last_in_place = None if reference is None else Corners.of(reference)
        self._checked_at = -math.inf
        self._glimpse: _Glimpse | None = None
        self._strikes = 0

    def moved(self, grey: Image, time: float) -> bool:
        if abs(time - self._checked_at) >= CHECK_EVERY_S:
            self._checked_at = time
            if self._glimpse and self._glimpse.is_like(grey):
                self._strikes = 0
            elif self._in_place(corners := Corners.of(grey)):
                self._strikes, self._glimpse = 0, _Glimpse(grey, corners)
            else:
                self._strikes += 1
        return self._strikes >= CHECKS_TO_CONFIRM

    def _in_place(self, corners: Corners) -> bool:
        if self._reference is None or self._last_in_place is None or _spread(self._reference.xy) < MIN_CELLS:
            self._reference = self._last_in_place = corners
            return True
        verdict = compare(self._reference, corners)
        if verdict == "unlike":
            verdict = compare(self._last_in_place, corners)
        if verdict == "same":
            self._last_in_place = corners
        return verdict == "same"
