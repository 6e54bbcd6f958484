"""Scoring a detector against labels, by COCO's rules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from faster_coco_eval import COCO, COCOeval_faster

from vision.arrays import Floats, Ints
from vision.boxes import Detections, iou
from vision.detection.detector import Detector
from vision.images import read_image
from vision.labels.dataset import Sample

SCORED_FROM = 0.02
HIT_IOU = 0.5


@dataclass(frozen=True)
class Tally:
    hits: int
    true: int
    found: int
    mean_iou: float  # of the hits

    @property
    def precision(self) -> float:
        return self.hits / self.found if self.found else 1.0

    @property
    def recall(self) -> float:
        return self.hits / self.true if self.true else 1.0

    @property
    def f1(self) -> float:
        return 2 * self.hits / (self.true + self.found) if self.true + self.found else 1.0

    def figures(self) -> dict[str, float]:
        return {name: round(getattr(self, name), 3) for name in ("precision", "recall", "f1", "mean_iou")}


def detect_all(detector: Detector, samples: Sequence[Sample]) -> list[Detections]:
    return [detector.detect(read_image(sample.path), SCORED_FROM) for sample in samples]


def tally(samples: Sequence[Sample], found: Sequence[Detections], min_score: float) -> Tally:
    """The surest box takes the true one of its class that it fits best, and so on down."""
    overlaps: list[float] = []
    for sample, boxes in zip(samples, found, strict=True):
        sure = boxes[boxes.scores >= min_score]
        fits = iou(sure.xyxy, sample.xyxy) * (sure.class_ids[:, None] == sample.class_ids)
        for row in np.argsort(-sure.scores):
            if fits[row].max(initial=0) >= HIT_IOU:
                overlaps.append(float(fits[row].max()))
                fits[:, fits[row].argmax()] = 0
    count = sum(int((boxes.scores >= min_score).sum()) for boxes in found)
    true = sum(len(sample.xyxy) for sample in samples)
    return Tally(len(overlaps), true, count, sum(overlaps) / max(len(overlaps), 1))


def _notes(image_id: int, xyxy: Floats, class_ids: Ints) -> list[dict[str, object]]:
    return [
        {
            "image_id": image_id,
            "category_id": class_id,
            "bbox": [x1, y1, x2 - x1, y2 - y1],
            "area": (x2 - x1) * (y2 - y1),
        }
        for (x1, y1, x2, y2), class_id in zip(xyxy.tolist(), class_ids.tolist(), strict=True)
    ]


def average_precision(samples: Sequence[Sample], found: Sequence[Detections]) -> dict[str, float]:
    """AP at IoU 0.5, and its mean over IoU 0.5 to 0.95. Empty when the samples hold no box to find."""
    true = [note for number, sample in enumerate(samples) for note in _notes(number, sample.xyxy, sample.class_ids)]
    guesses = [
        note | {"score": score}
        for number, boxes in enumerate(found)
        for note, score in zip(_notes(number, boxes.xyxy, boxes.class_ids), boxes.scores.tolist(), strict=True)
    ]
    if not (true and guesses):
        return {"ap50": 0.0, "ap": 0.0} if true else {}
    truth = COCO(
        {
            "images": [{"id": number} for number in range(len(samples))],
            "annotations": [note | {"id": number, "iscrowd": 0} for number, note in enumerate(true, 1)],
            "categories": [{"id": class_id} for class_id in {note["category_id"] for note in true}],
        }
    )
    scorer = COCOeval_faster(truth, truth.loadRes(guesses), "bbox", print_function=lambda *_: None)
    scorer.run()
    return {"ap50": round(float(scorer.stats[1]), 3), "ap": round(float(scorer.stats[0]), 3)}
