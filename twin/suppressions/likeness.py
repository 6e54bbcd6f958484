"""Whether a place in a picture still looks as it did when someone confirmed that no person is in it."""

import enum
import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Floats, Image

CELLS = 300
SMALLEST_CELL_PX = 4  # so that a camera's tremor changes no cell much
LEAST_SIDE = 4  # cells
GAINS = (0.5, 2.0)  # how much the light may change
NOISE = 10.0  # grey levels
CONTRAST_SHARE = 0.35
CHANGED_SHARE = 0.15  # of the cells
LEAST_SHOWN = 0.35
OTHERS_MARGIN = 0.1


class Look(enum.Enum):
    ALONE = enum.auto()  # as it was, with no one in the way
    SAME = enum.auto()  # as it was, as far as it shows past other people
    HIDDEN = enum.auto()
    CHANGED = enum.auto()


def cut_out(image: Image, box: Sequence[float]) -> Image:
    """``box`` is in shares of the picture."""
    left, top, right, bottom = np.rint(np.multiply(box, image.shape[1::-1] * 2)).astype(int).clip(0).tolist()
    left, top = min(left, image.shape[1] - 1), min(top, image.shape[0] - 1)
    return image[top : max(bottom, top + 1), left : max(right, left + 1)]


class Likeness:
    def __init__(self, patch: Image) -> None:
        height, width = patch.shape[:2]
        cell_px = max(math.sqrt(height * width / CELLS), SMALLEST_CELL_PX)
        self._size_wh = (max(round(width / cell_px), LEAST_SIDE), max(round(height / cell_px), LEAST_SIDE))
        self._then = self._cells(patch)

    def look(self, patch: Image, others: Floats) -> Look:
        """``others`` are the boxes of people who are counted anyway, in shares of the patch: they explain a change."""
        columns, rows = self._size_wh
        xy = np.stack(np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows), -1)
        middles, halves = (others[:, :2] + others[:, 2:]) / 2, (others[:, 2:] - others[:, :2]) * (0.5 + OTHERS_MARGIN)
        shown = ~(np.abs(xy.reshape(-1, 1, 2) - middles) < halves).all(axis=2).any(axis=1)
        if shown.mean() < LEAST_SHOWN:
            return Look.HIDDEN
        if _changed_share(self._then[shown], self._cells(patch)[shown]) > CHANGED_SHARE:
            return Look.CHANGED
        return Look.ALONE if shown.all() else Look.SAME

    def _cells(self, patch: Image) -> Floats:
        return cv2.resize(patch, self._size_wh, interpolation=cv2.INTER_AREA).reshape(-1, 3).astype(float)


def _changed_share(then: Floats, now: Floats) -> float:
    """The share of cells that a change of light, the same all over, does not explain."""
    gain = np.clip(np.median((now + NOISE) / (then + NOISE), axis=0), *GAINS)
    apart = np.abs((now + NOISE) / gain - (then + NOISE)).max(axis=1)
    return float(np.mean(apart > max(NOISE, CONTRAST_SHARE * then.std(axis=0).max())))
