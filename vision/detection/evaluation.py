"""Scoring a detector against labels, by COCO's rules."""

from collections.abc import Sequence

from faster_coco_eval import COCO, COCOeval_faster

from vision.arrays import Floats, Ints
from vision.boxes import Detections
from vision.labels.dataset import Sample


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
