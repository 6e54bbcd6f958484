"""Polygons as masks, and masks as polygons."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.arrays import Flags, Floats
from vision.labels.dataset import Sample

SUBPIXEL_BITS = 4
TOLERANCE_PX = 0.5


def class_mask(sample: Sample, size_wh: Sequence[int]) -> NDArray[np.uint8]:
    """For a picture of this size: 0 for background, else a class's id plus one. A box with no outline is filled."""
    mask = np.zeros((size_wh[1], size_wh[0]), np.uint8)
    for class_id, (x1, y1, x2, y2), outline in sample.marks():
        corners = np.array([[x1, y1], [x2, y1], [x2, y2], [x1, y2]]) if outline is None else outline
        centres = np.round((corners - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)  # OpenCV counts from pixels' centres
        cv2.fillPoly(mask, [centres], (class_id + 1,), shift=SUBPIXEL_BITS)
    return mask


def trace(mask: Flags) -> list[Floats]:
    """The outline of each patch, without its holes."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outlines = (cv2.approxPolyDP(contour, TOLERANCE_PX, closed=True)[:, 0] for contour in contours)
    return [outline.astype(np.float32) + 0.5 for outline in outlines if len(outline) >= 3]


def joined(parts: Sequence[Floats]) -> Floats | None:
    """One outline for a thing that is in several pieces: it goes to each of them and back along the same line."""
    if len(parts) <= 1:
        return parts[0] if parts else None
    return np.concatenate([corners for part in parts for corners in (part, part[:1], parts[0][:1])])


def bounding_box(outline: Floats) -> list[float]:
    return [*outline.min(axis=0).tolist(), *outline.max(axis=0).tolist()]
