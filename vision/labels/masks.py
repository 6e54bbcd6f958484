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
    outlines = sample.outlines or [None] * len(sample.xyxy)
    for (x1, y1, x2, y2), class_id, outline in zip(sample.xyxy, sample.class_ids.tolist(), outlines, strict=True):
        corners = np.array([[x1, y1], [x2, y1], [x2, y2], [x1, y2]]) if outline is None else outline
        centres = np.round((corners - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)  # OpenCV counts from pixels' centres
        cv2.fillPoly(mask, [centres], (class_id + 1,), shift=SUBPIXEL_BITS)
    return mask


def trace(mask: Flags) -> list[Floats]:
    """The outline of each patch, without its holes."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outlines = (cv2.approxPolyDP(contour, TOLERANCE_PX, closed=True)[:, 0] for contour in contours)
    return [outline.astype(np.float32) + 0.5 for outline in outlines if len(outline) >= 3]
