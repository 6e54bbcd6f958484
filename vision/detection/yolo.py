"""A YOLO graph's input and output, in the Rec-network's terms."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, Image
from vision.detection.spec import Foreign

PADDING_GREY = 114


def fitted_size(size_wh: Sequence[int], foreign: Foreign) -> tuple[int, int]:
    scale = min(foreign.input_wh[0] / size_wh[0], foreign.input_wh[1] / size_wh[1])
    return max(1, round(size_wh[0] * scale)), max(1, round(size_wh[1] * scale))


def padded(pixels: Image, foreign: Foreign) -> Floats:
    """RGB from 0 to 1, with the picture at the top left, so that boxes need no shifting back."""
    planes = np.full((1, 3, *foreign.input_wh[::-1]), PADDING_GREY, np.float32)
    planes[0, :, : pixels.shape[0], : pixels.shape[1]] = pixels.transpose(2, 0, 1)[::-1]
    return planes / 255


def people_in(table: Floats, foreign: Foreign) -> tuple[Floats, Floats]:
    """Boxes, and a column of their scores as a person."""
    if foreign.layout == "finished":  # x1, y1, x2, y2, score, class
        return table[:, :4], table[:, 4:5] * (table[:, 5:6] == foreign.person)
    if foreign.layout == "columns":  # centre, size and class scores, a box to a column
        table = table.T
        scores = table[:, 4 + foreign.person]
    else:
        scores = table[:, 4] * table[:, 5 + foreign.person]
    return np.hstack([table[:, :2] - table[:, 2:4] / 2, table[:, :2] + table[:, 2:4] / 2]), scores[:, None]
