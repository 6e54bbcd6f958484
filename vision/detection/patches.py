"""Parts of a picture, packed side by side so that the network searches them all in one small pass."""

import cv2
import numpy as np

from vision.arrays import Image, Ints
from vision.boxes import Detections
from vision.detection.spec import COARSEST_STRIDE

WIDEST_PX = 480  # that is tried; a wider part has a shelf to itself
BACKGROUND = (114, 114, 114)


class Sheet:
    """``parts`` has a row of x, y, width and height for each. They go on shelves, the tallest first."""

    def __init__(self, parts: Ints) -> None:
        self.parts = parts[np.argsort(-parts[:, 3], kind="stable")]
        sides = self.parts[:, 2:].tolist()
        widths = range(COARSEST_STRIDE, WIDEST_PX + 1, COARSEST_STRIDE)
        size_wh, corners = min((_shelve(sides, width) for width in widths), key=lambda way: way[0][0] * way[0][1])
        self.size_wh, self._corners = size_wh, np.array(corners)

    def cut_from(self, picture: Image) -> Image:
        sheet = np.empty((*self.size_wh[::-1], 3), np.uint8)
        cv2.rectangle(sheet, (0, 0), self.size_wh, BACKGROUND, cv2.FILLED)
        for (x, y, width, height), (left, top) in zip(self.parts.tolist(), self._corners.tolist(), strict=True):
            sheet[top : top + height, left : left + width] = picture[y : y + height, x : x + width]
        return sheet

    def put_back(self, found: Detections) -> Detections:
        """Boxes on the sheet as boxes in the picture. Each belongs to the part that holds its centre."""
        offsets = (found.xyxy[:, None, :2] + found.xyxy[:, None, 2:]) / 2 - self._corners
        boxes, owners = ((offsets >= 0) & (offsets < self.parts[:, 2:])).all(axis=2).nonzero()
        parts = np.tile(self.parts[owners].reshape(-1, 2, 2), 2)
        xyxy = (found.xyxy[boxes] - np.tile(self._corners[owners], 2)).clip(0, parts[:, 1]) + parts[:, 0]
        return Detections(xyxy, found.scores[boxes], found.class_ids[boxes])


def _shelve(sides: list[list[int]], most_width: int) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    """The sheet's size, in whole cells of the network, and each part's corner."""
    shelves: list[list[int]] = []  # top, and the width that is used
    corners, bottom = [], 0
    for width, height in sides:
        if not (shelf := next((each for each in shelves if each[1] + width <= most_width), None)):
            shelves.append(shelf := [bottom, 0])
            bottom += height
        corners.append((shelf[1], shelf[0]))
        shelf[1] += width
    right = max(used for _, used in shelves)
    return (right + -right % COARSEST_STRIDE, bottom + -bottom % COARSEST_STRIDE), corners
