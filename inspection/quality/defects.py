"""A record's boxes, in millimetres where the scale is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from inspection.quality.models import Decision, Record

Pair: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Defect:
    label: str
    score: float | None  # None for a box that a person drew
    box: tuple[float, float, float, float]  # pixels
    size_mm: Pair | None
    centre_mm: Pair | None  # on a scanned plate, in its own coordinates; otherwise from the picture's top-left corner

    @property
    def size_px(self) -> Pair:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    @property
    def length_mm(self) -> float | None:
        return max(self.size_mm) if self.size_mm else None


def measure(record: Record, boxes: Sequence[Sequence[float]], labels: Sequence[str]) -> list[Defect]:
    scale, scan = record.mm_per_px, record.scan or {}
    (left, top), down = scan.get("origin_mm", (0, 0)), -1 if scan.get("flip_y") else 1
    defects = []
    for (x1, y1, x2, y2, *score), label in zip(boxes, labels, strict=False):
        size = centre = None
        if scale:
            size = round((x2 - x1) * scale, 3), round((y2 - y1) * scale, 3)
            centre = round(left + (x1 + x2) / 2 * scale, 3), round(top + down * (y1 + y2) / 2 * scale, 3)
        defects.append(Defect(label, score[0] if score else None, (x1, y1, x2, y2), size, centre))
    return defects


def defects_of(record: Record) -> list[Defect]:
    """As they stand."""
    marked = marking_of(record, record.history)
    return measure(record, marked.boxes or [], marked.labels or [])


def marking_of(record: Record, history: Sequence[Decision]) -> Record | Decision:
    """Whose boxes stand: the model's, unless a later decision marked them afresh."""
    return next((decision for decision in reversed(history) if decision.boxes is not None), record)
