"""The central model's second opinion."""

import time
from pathlib import Path

import numpy as np

from vision.arrays import Floats, Image
from vision.detection.spec import ONNX_FILE
from vision.inspection.results import GOOD, Result, Thresholds
from vision.inspection.spec import InspectionSpec
from vision.inspection.tiling import tiles
from vision.sessions import open_session

DEFAULTS = Thresholds()
MAX_TILES = 100  # half a minute of VGG16; a larger plate is left to a person


def wants_second_opinion(result: Result) -> bool:
    """The central model can only choose among its classes, so it is never shown the unknown, or a bad picture."""
    return result.reason == "unsure" and result.tiles <= MAX_TILES


class Central:
    def __init__(self, folder: Path) -> None:
        self.spec = InspectionSpec.read(folder, "central")
        self.classes = self.spec.classes
        self._session = open_session(folder / ONNX_FILE)

    def classify(self, image: Image) -> dict[str, float]:
        """The class probabilities of the tile that most surely shows a defect."""
        return self._classify(image)[0]

    def _classify(self, image: Image) -> tuple[dict[str, float], float]:
        """Also the confidence on the tile that it is least sure of."""
        rows: list[Floats] = [
            self._session.run(None, {"bgr": np.ascontiguousarray(tile.cut(image))[None]})[0][0]
            for tile in tiles(image.shape[1::-1], self.spec.tile_px)
        ]
        defects = np.array(self.classes) != GOOD
        gravest = max(rows, key=lambda row: float(row[defects].max()))
        scores = dict(zip(self.classes, gravest.astype(float).round(4).tolist(), strict=True))
        return scores, round(min(float(row.max()) for row in rows), 4)

    def second_opinion(self, image: Image, first: Result, thresholds: Thresholds = DEFAULTS) -> Result:
        began = time.perf_counter()
        scores, least_sure = self._classify(image)
        label = max(scores, key=scores.__getitem__)
        changes: dict[str, object] = {"label": label, "confidence": scores[label], "scores": scores}
        looks_good = first.anomaly is not None and first.anomaly <= thresholds.max_anomaly
        # It cannot rule out a class that it never learned.
        knows_enough = sum(share for name, share in first.scores.items() if name not in scores) < 0.05
        if first.reason == "unsure" and knows_enough and scores[label] >= thresholds.min_confidence:
            if label != GOOD:
                changes |= {"verdict": "fail", "reason": ""}
                changes["doubt"] = "unsure" if least_sure < thresholds.min_confidence else ""
            elif looks_good:
                changes |= {"verdict": "pass", "reason": "", "doubt": "", "boxes": [], "labels": []}
        return first.model_copy(update=changes | {"ms": round(1000 * (time.perf_counter() - began), 2)})
