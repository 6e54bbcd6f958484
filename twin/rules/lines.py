"""Counts crossings of lines, by direction."""

import numpy as np

from twin.plan.shapes import Line
from twin.rules.findings import Crossing
from vision.arrays import Floats, Ints

CLEAR_M = 0.3  # a crossing counts once the person is this far past the line, so jitter on it counts nothing
LOST_S = 5.0  # how long a track that has gone missing is remembered


class LineCounter:
    """Arrays are tracks × lines; an offset is positive on a line's left."""

    def __init__(self, lines: tuple[Line, ...]) -> None:
        self.lines = lines
        self._starts = np.array([line.start for line in lines], float).reshape(-1, 2)
        spans = np.array([line.end for line in lines], float).reshape(-1, 2) - self._starts
        self._lengths_m = np.linalg.norm(spans, axis=1)
        self._along = spans / self._lengths_m.clip(1e-9)[:, None]
        self._left = self._along[:, ::-1] * (-1, 1)
        self._ids: Ints = np.zeros(0, np.int64)
        self._xy: Floats = np.zeros((0, 2))
        self._seen: Floats = np.zeros(0)
        self._settled_left = np.zeros((0, len(lines)), bool)  # the side on which each was last clear of the line
        self._through = np.zeros((0, len(lines)), bool)  # its last change of side was between the line's ends

    def update(self, time: float, ids: Ints, xy: Floats) -> list[Crossing]:
        if not self.lines:
            return []
        _, now, then = np.intersect1d(ids, self._ids, assume_unique=True, return_indices=True)
        offsets = self._offsets_m(xy)
        settled_left, through = offsets > 0, np.zeros(offsets.shape, bool)
        settled_left[now], through[now] = self._settled_left[then], self._through[then]

        before, after = self._offsets_m(self._xy[then]), offsets[now]
        track, line = np.nonzero((before > 0) != (after > 0))
        part = before[track, line] / (before[track, line] - after[track, line])
        origin = self._xy[then[track]]
        where = origin + part[:, None] * (xy[now[track]] - origin)
        along_m = ((where - self._starts[line]) * self._along[line]).sum(axis=1)
        through[now[track], line] = (along_m >= 0) & (along_m <= self._lengths_m[line])

        moved = (np.abs(offsets) >= CLEAR_M) & ((offsets > 0) != settled_left)
        settled_left ^= moved
        crossings = [Crossing(self.lines[j].slug, bool(offsets[i, j] > 0)) for i, j in np.argwhere(moved & through)]

        missing = time - self._seen < LOST_S
        missing[then] = False
        self._ids = np.concatenate([ids, self._ids[missing]])
        self._xy = np.concatenate([xy, self._xy[missing]])
        self._seen = np.concatenate([np.full(len(ids), time), self._seen[missing]])
        self._settled_left = np.concatenate([settled_left, self._settled_left[missing]])
        self._through = np.concatenate([through, self._through[missing]])
        return crossings

    def _offsets_m(self, xy: Floats) -> Floats:
        offsets: Floats = xy @ self._left.T - (self._starts * self._left).sum(axis=1)
        return offsets
