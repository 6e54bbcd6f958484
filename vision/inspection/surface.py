"""How far a picture is from a product's good surface, and where.

Three views are added, because each misses what another sees: the statistics of the whole picture, each patch's
distance from the nearest good patch, and a small network that tells good cells from made-up flaws.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.inspection.features import CELL_PX, Features, FineNetwork
from vision.inspection.gaussians import Gaussian, half_squares, nearest
from vision.inspection.spec import FINE_FILE, SURFACE_FILE, read_arrays

WEIGHTS = np.array([0.8, 0.8, 0.55])  # whole, patches, flaws
WORST_CELLS = 4  # a map's score is the mean of this many
FLOOR = -6.0  # in weighted deviations from the usual good picture; an anomaly of zero
MAX_PEAKS = 40
SKIRT = 0.85  # of the limit; no box reaches lower down


@dataclass(frozen=True)
class Difference:
    anomaly: float
    heat: Floats
    good_log_odds: float  # what being within the limit adds to the classifier's odds of good


def worst(grid: Floats) -> float:
    return float(np.sort(grid, axis=None)[-WORST_CELLS:].mean())


def flaw_logits(cells: Floats, hidden: Floats, hidden_bias: Floats, output: Floats) -> Floats:
    flat = cells.reshape(-1, cells.shape[-1]).astype(np.float32, copy=False)
    logits: Floats = np.maximum(flat @ hidden + hidden_bias, 0) @ output
    return logits.reshape(cells.shape[:-1])


class Surface:
    def __init__(self, folder: Path) -> None:
        self._arrays = arrays = read_arrays(folder / SURFACE_FILE)
        self._whole = Gaussian(arrays["whole_mean"], arrays["whole_whitening"])
        self._bank = arrays["bank"].astype(np.float32)
        self._half_squares = half_squares(self._bank)
        self._fine = FineNetwork(folder / FINE_FILE) if arrays["fine"] else None

    def __call__(self, image: Image, features: Features) -> Difference:
        arrays = self._arrays
        patches = self._fine(image) if self._fine else features.patches()
        queries = (patches.reshape(-1, patches.shape[2]) - arrays["patch_mean"]) @ arrays["patch_axes"]
        distances = nearest(queries, self._bank, self._half_squares).reshape(patches.shape[:2])
        flaws = flaw_logits(features.cells(), arrays["hidden"], arrays["hidden_bias"], arrays["output"])
        views = np.array([np.log(self._whole.distance(features.statistics) + 1e-6), worst(distances), worst(flaws)])
        weights = WEIGHTS / arrays["spread"]
        span = float(arrays["limit"]) - FLOOR
        anomaly = max(0.0, (float((views - arrays["usual"]) @ weights) - FLOOR) / span)
        local = weights[1] * (cv2.resize(distances, flaws.shape[::-1]) - arrays["usual"][1])
        local += weights[2] * (flaws - arrays["usual"][2])
        heat = ((cv2.GaussianBlur(local, (3, 3), 0) - FLOOR) / span).clip(min=0)
        return Difference(anomaly, heat, float(arrays["good_log_odds"]) if anomaly <= 1 else 0.0)


def spots(heat: Floats, limit: float) -> Floats:
    """A row of ``x1, y1, x2, y2, score`` round each peak past the limit, down to half its height."""
    usual, rows = float(np.median(heat)), []
    peaks = np.argwhere((heat > limit) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    for row, column in sorted(peaks.tolist(), key=lambda place: -heat[tuple(place)])[:MAX_PEAKS]:
        peak = float(heat[row, column])
        above = heat >= max((usual + peak) / 2, SKIRT * limit)
        _, parts, extents, _ = cv2.connectedComponentsWithStats(above.astype(np.uint8))
        if heat[parts == parts[row, column]].max() == peak:  # or else it is the shoulder of a higher one
            corner, size_px = extents[parts[row, column], :4].reshape(2, 2) * CELL_PX
            # The map spreads a flaw over half a cell more on each side, and a cell is centred near its first pixel.
            centre, half = corner + size_px / 2 - CELL_PX / 4, np.maximum(size_px - CELL_PX, CELL_PX) / 2
            rows.append([*(centre - half), *(centre + half), peak / (peak + limit)])
    return np.array(rows, float).reshape(-1, 5)
