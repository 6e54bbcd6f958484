"""Searching a fixed camera's frames where they changed. What was found elsewhere stands, and is rechecked."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Image, Ints
from vision.boxes import Detections, iou
from vision.detection.detector import Detector, merge_doubles
from vision.detection.patches import Sheet

RECHECK_EVERY_S = 2.0  # the whole picture, changed or not
CELL_PX = 8
SAMPLE_PX = 4  # averaging over this many pixels each way leaves little of a sensor's noise
CHANGE_LEVELS = 5  # in any colour; and more where it is bright:
CHANGE_SHARE = 0.06
MARGIN_CELLS = 1
SURE_SCORE = 0.3
SAME_IOU = 0.3
MOST_SHEET_SHARE = 0.8  # from here on the whole picture is as cheap


class Lookout:
    """One for each camera. Change is judged against the picture as it was last searched, so slow change adds up."""

    def __init__(self, min_score: float, phase: float = 0.0) -> None:
        """``phase``, from 0 to 1, keeps the rechecks of cameras that start together apart."""
        self._min_score = min_score
        self._phase_s = phase * RECHECK_EVERY_S
        self._setting: object = None
        self._searched: Image = np.zeros(0)
        self._found = Detections(np.zeros((0, 4)), np.zeros(0), np.zeros(0, int))
        self._unsettled: Floats = np.zeros((0, 4))  # where the last two searches disagreed

    def search(self, detector: Detector, pixels: Image, source_wh: Sequence[int], time: float) -> Detections:
        """``pixels`` are of the detector's input size; boxes are in pixels of their source."""
        sampled = _sampled(pixels)
        setting = detector, pixels.shape, math.floor((time + self._phase_s) / RECHECK_EVERY_S)
        before, due, self._setting = self._found, setting != self._setting, setting
        stirred = None if due else self._stirred(sampled)
        if stirred is None or stirred.any():
            if stirred is None or not self._search_parts(detector, pixels, sampled, stirred):
                self._searched, self._found = sampled, merge_doubles(detector.candidates(pixels, self._min_score))
            self._unsettled = _came_or_went(before, self._found)
        return self._found.rescaled(pixels.shape[1::-1], source_wh)

    def _stirred(self, sampled: Image) -> Flags:
        """The cells that changed, with the whole of everyone who touches them."""
        excess = cv2.absdiff(sampled, self._searched) > cv2.convertScaleAbs(
            self._searched, alpha=CHANGE_SHARE, beta=CHANGE_LEVELS
        )
        rows, columns = np.divmod(np.flatnonzero(excess) // 3, sampled.shape[1])
        step = CELL_PX // SAMPLE_PX
        changed = np.zeros([math.ceil(side / step) for side in sampled.shape[:2]], np.uint8)
        changed[rows // step, columns // step] = 1
        _paint(changed, self._unsettled)
        count, patches = cv2.connectedComponents(_paint(changed.copy(), _sure(self._found).xyxy))
        touched: Flags = np.bincount(patches[changed > 0], minlength=count).astype(bool).take(np.asarray(patches, int))
        return touched

    def _search_parts(self, detector: Detector, pixels: Image, sampled: Image, stirred: Flags) -> bool:
        """False where that would save nothing, or where the graph has one input size."""
        if detector.spec.foreign:
            return False
        sheet = Sheet(_parts(stirred))
        if math.prod(sheet.size_wh) > MOST_SHEET_SHARE * math.prod(pixels.shape[:2]):
            return False
        fresh = sheet.put_back(detector.candidates(sheet.cut_from(pixels), self._min_score))
        # A margin is there for context. It cuts through people, so what lies only in it is not believed.
        kept = self._found[~_touch(self._found.xyxy, stirred)]
        self._found = merge_doubles(fresh[_touch(fresh.xyxy, stirred)].joined(kept))
        where = cv2.resize(stirred.view(np.uint8), sampled.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(sampled, where, self._searched)
        return True


def _sampled(pixels: Image) -> Image:
    for _ in range(SAMPLE_PX.bit_length() - 1):  # OpenCV halves far faster than it quarters
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return pixels


def _sure(found: Detections) -> Detections:
    return found[found.scores >= SURE_SCORE]


def _came_or_went(before: Detections, now: Detections) -> Floats:
    """One search's slip must not stand until the recheck, so these are searched again in the next frame."""
    earlier, later = _sure(before).xyxy, _sure(now).xyxy
    same = iou(earlier, later) > SAME_IOU
    return np.vstack([earlier[~same.any(axis=1)], later[~same.any(axis=0)]])


def _cells(xyxy: Floats) -> Ints:
    return np.hstack([xyxy[:, :2] // CELL_PX, np.ceil(xyxy[:, 2:] / CELL_PX)]).astype(int)


def _paint(grid: Image, xyxy: Floats) -> Image:
    for left, top, right, bottom in _cells(xyxy).tolist():
        grid[top:bottom, left:right] = 1
    return grid


def _touch(xyxy: Floats, grid: Flags) -> Flags:
    sums, (left, top, right, bottom) = cv2.integral(grid.view(np.uint8)), _cells(xyxy).clip(0, grid.shape[::-1] * 2).T
    touching: Flags = sums[bottom, right] + sums[top, left] > sums[top, right] + sums[bottom, left]
    return touching


def _parts(stirred: Flags) -> Ints:
    """Rectangles round the patches and their margins, as x, y, width and height. No two overlap."""
    grown = cv2.dilate(stirred.view(np.uint8), np.ones((2 * MARGIN_CELLS + 1,) * 2, np.uint8))
    while True:
        patches: Ints = cv2.connectedComponentsWithStats(grown)[2][1:].astype(int)
        if (patches[:, 2] * patches[:, 3] == patches[:, 4]).all():
            return CELL_PX * patches[:, :4]
        for left, top, width, height, _ in patches.tolist():
            grown[top : top + height, left : left + width] = 1
