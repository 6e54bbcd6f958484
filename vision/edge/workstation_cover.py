"""Whether something hides a bench. Where no joints are read, nothing else tells that from a pause."""

import cv2
import numpy as np

from vision.arrays import Floats, Image

GRID = (16, 12)
CHANGED_LEVELS = 20  # of a cell's mean, in any colour
HIDDEN_SHARE = 0.35  # of the cells; hands that move or leave change fewer


class Cover:
    """Compares the view with the last one in which a gesture was found, and which therefore was clear."""

    def __init__(self) -> None:
        self._clear: Floats | None = None

    def hides(self, image: Image, *, found: bool) -> bool:
        cells = cv2.resize(image, GRID, interpolation=cv2.INTER_AREA).astype(np.float32)
        if found:
            self._clear = cells
        if self._clear is None:
            return False
        return bool((np.abs(cells - self._clear).max(axis=-1) > CHANGED_LEVELS).mean() > HIDDEN_SHARE)
