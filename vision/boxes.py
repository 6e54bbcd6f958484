"""Boxes in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Detections:
    xyxy: Floats
    scores: Floats
    class_ids: Ints

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, chosen: Flags | Ints) -> "Detections":
        return Detections(self.xyxy[chosen], self.scores[chosen], self.class_ids[chosen])

    def joined(self, other: "Detections") -> "Detections":
        return Detections(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def rescaled(self, from_wh: Sequence[int], to_wh: Sequence[int]) -> "Detections":
        return Detections(self.xyxy * np.tile(np.divide(to_wh, from_wh), 2), self.scores, self.class_ids)

    def rows(self) -> list[list[float]]:
        """``[x1, y1, x2, y2, score]`` for each box, as an observation holds them."""
        rows: list[list[float]] = np.column_stack(
            [self.xyxy.astype(float).round(1), self.scores.astype(float).round(3)]
        ).tolist()
        return rows


def areas(xyxy: Floats) -> Floats:
    return (xyxy[:, 2] - xyxy[:, 0]) * (xyxy[:, 3] - xyxy[:, 1])


def intersections(a_xyxy: Floats, b_xyxy: Floats) -> Floats:
    """The area that every box of ``a`` shares with every box of ``b``."""
    sides = np.minimum(a_xyxy[:, None, 2:4], b_xyxy[None, :, 2:4]) - np.maximum(
        a_xyxy[:, None, :2], b_xyxy[None, :, :2]
    )
    shared: Floats = np.maximum(sides[..., 0], 0) * np.maximum(sides[..., 1], 0)
    return shared


def iou(a_xyxy: Floats, b_xyxy: Floats) -> Floats:
    shared = intersections(a_xyxy, b_xyxy)
    return shared / np.maximum(areas(a_xyxy)[:, None] + areas(b_xyxy)[None] - shared, 1e-9)
