"""The edge model: a picture in, a verdict out. Nothing passes without evidence that it is good."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.arrays import Floats, Image
from vision.detection.detector import Detector
from vision.inspection.classifier import Classifier, Opinion
from vision.inspection.exposure import exposure_fault
from vision.inspection.features import Backbone
from vision.inspection.results import ANOMALY, GOOD, Reason, Result, Thresholds, Verdict, gravest_doubt
from vision.inspection.spec import (
    BOXES_FOLDER,
    CLASSES_FILE,
    FEATURES_FILE,
    SHIPPED_DEFECTS_MODEL,
    InspectionSpec,
    read_arrays,
)
from vision.inspection.surface import Difference, Surface, spots
from vision.inspection.tiling import Tile, merge_boxes, stitch, tiles

__all__ = ["SHIPPED_DEFECTS_MODEL", "Inspector"]

DEFAULTS = Thresholds()
PIECE_SCORE = 0.2  # weaker boxes would chain a plate's defects into one
OTHER_CLASS_WEIGHT = 0.5  # of a box's score, when the picture as a whole is surely of another class


@dataclass(frozen=True)
class _Finding:
    """Of one tile."""

    tile: Tile
    verdict: Verdict
    reason: Reason
    label: str
    opinion: Opinion
    difference: Difference | None

    @property
    def gravity(self) -> tuple[int, bool, float]:
        """The gravest tile speaks for the picture, and a doubt that only a person can settle outranks a mere doubt."""
        confidence = float(self.opinion.probabilities.max())
        tie = self.difference.anomaly if self.difference else confidence - self.opinion.novelty
        return ("pass", "review", "fail").index(self.verdict), self.reason != "unsure", tie


def doubt(label: str, opinion: Opinion, anomaly: float | None, thresholds: Thresholds) -> Reason:
    """Why the likeliest class cannot be the verdict, if it cannot."""
    if opinion.blurred:
        return "blurred"
    looks_good = anomaly is not None and anomaly <= thresholds.max_anomaly
    is_like_its_class = looks_good if label == GOOD else opinion.novelty <= 1
    if not is_like_its_class:
        return "unsure" if looks_good else "unknown"
    return "unsure" if opinion.probabilities.max() < thresholds.min_confidence else ""


class Inspector:
    """Calls from several threads run side by side."""

    def __init__(self, folder: Path = SHIPPED_DEFECTS_MODEL, *, boxes: bool = True) -> None:
        self.spec = InspectionSpec.read(folder, "edge")
        self.classes = self.spec.classes
        self.knows_good = GOOD in self.classes
        arrays = read_arrays(folder / CLASSES_FILE)
        self._exposure_limits = arrays["exposure_limits"]
        self._backbone = Backbone(folder / FEATURES_FILE)
        self._classifier = Classifier(arrays)
        self._surface = Surface(folder) if self.knows_good else None
        self._detector = Detector(folder / BOXES_FOLDER) if boxes and (folder / BOXES_FOLDER).is_dir() else None

    def inspect(self, image: Image, thresholds: Thresholds = DEFAULTS) -> Result:
        began = time.perf_counter()
        size_wh = image.shape[1], image.shape[0]
        findings = [self._judge(tile, image, thresholds) for tile in tiles(size_wh, self.spec.tile_px)]
        gravest = max(findings, key=lambda finding: finding.gravity)
        differences = [finding.difference for finding in findings if finding.difference]
        anomaly = max((difference.anomaly for difference in differences), default=None)
        heat = [difference.heat for difference in differences]
        boxes, labels = self._locate(findings, image, thresholds)
        probabilities = gravest.opinion.probabilities
        if self.classes == (GOOD,):  # with no defect to calibrate on, it only ranks: 0.95 at the model's own limit
            probabilities = np.array([1 / (1 + (anomaly or 0) ** 8 / 19)])
        scores = dict(zip(self.classes, probabilities.astype(float).round(4).tolist(), strict=True))
        return Result(
            verdict=gravest.verdict,
            reason=gravest.reason,
            doubt=gravest_doubt(finding.reason for finding in findings),
            label=gravest.label,
            confidence=scores[gravest.label],
            scores=scores,
            anomaly=None if anomaly is None else round(anomaly, 4),
            novelty=None if gravest.label == GOOD else round(gravest.opinion.novelty, 3),
            boxes=np.hstack([boxes[:, :4].clip(0, size_wh * 2).round(1), boxes[:, 4:].round(3)]).tolist(),
            labels=labels,
            image_size=size_wh,
            tiles=len(findings),
            heat=stitch(size_wh, [finding.tile for finding in findings], heat) if heat else None,
            ms=round(1000 * (time.perf_counter() - began), 2),
        )

    def _judge(self, tile: Tile, image: Image, thresholds: Thresholds) -> _Finding:
        pixels = tile.cut(image)
        features = self._backbone(pixels)
        difference = self._surface(pixels, features) if self._surface else None
        log_odds = difference.good_log_odds * (np.array(self.classes) == GOOD) if difference else 0.0
        opinion = self._classifier(features.statistics, log_odds)
        label = self.classes[int(opinion.probabilities.argmax())]
        anomaly = difference.anomaly if difference else None
        reason = exposure_fault(pixels, self._exposure_limits) or doubt(label, opinion, anomaly, thresholds)
        verdict: Verdict = "review" if reason else "pass" if label == GOOD else "fail"
        return _Finding(tile, verdict, reason, label, opinion, difference)

    def _locate(self, findings: list[_Finding], image: Image, thresholds: Thresholds) -> tuple[Floats, list[str]]:
        rows, labels = [np.zeros((0, 5))], []
        min_score = thresholds.min_box_score if len(findings) == 1 else max(thresholds.min_box_score, PIECE_SCORE)
        for finding in findings:
            if finding.verdict != "pass" and finding.reason not in {"dark", "blank"}:
                boxes, names = self._boxes(finding, finding.tile.cut(image), min_score, thresholds.max_anomaly)
                rows.append(boxes + np.array([*finding.tile[:2] * 2, 0]))
                labels += names
        return (np.vstack(rows), labels) if len(findings) == 1 else merge_boxes(np.vstack(rows), labels)

    def _boxes(self, finding: _Finding, pixels: Image, min_score: float, limit: float) -> tuple[Floats, list[str]]:
        """From the detector where it knows the defect, and otherwise from the heat map."""
        detector = self._detector
        is_named = finding.label != GOOD and finding.reason in {"", "unsure"}
        if detector and (not finding.difference or (is_named and finding.label in detector.spec.classes)):
            found = detector.detect(pixels, min_score)
            names = np.array(detector.spec.classes)[found.class_ids]
            shares = dict(zip(self.classes, finding.opinion.probabilities.tolist(), strict=True))
            agreement = np.array([shares.get(name, 1.0) for name in names])
            scores = found.scores * (OTHER_CLASS_WEIGHT + (1 - OTHER_CLASS_WEIGHT) * agreement)
            if (kept := scores >= min_score).any():
                return np.column_stack([found.xyxy, scores])[kept], names[kept].tolist()
        difference = finding.difference
        stands_out = difference and (difference.anomaly > limit or is_named)
        boxes = spots(difference.heat, limit) if difference and stands_out else np.zeros((0, 5))
        return boxes, [finding.label if is_named else ANOMALY] * len(boxes)
