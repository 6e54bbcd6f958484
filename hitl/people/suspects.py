"""Cameras are fixed and people never hold quite still, so a box whose top-centre point stays put is a suspect."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from twin.observations import Observation
from vision.arrays import Floats

LEAST_SCORE = 0.35  # a fainter box counts no one


@dataclass(frozen=True)
class Motionless:
    box: Floats  # in shares of the picture
    stillness: float  # from 0 to 1: in how many frames it stayed, and how closely


def motionless(
    cycle: Sequence[Observation], size_wh: tuple[int, int], within_px: float, share: float
) -> list[Motionless]:
    """Those that stayed in at least ``share`` of one camera's frames, stillest first. ``size_wh`` is the default."""
    size_wh = cycle[-1].image_size or size_wh
    rows = np.reshape([(*box, frame) for frame, seen in enumerate(cycle) for box in seen.boxes], (-1, 6))
    rows = rows[rows[:, 4] >= LEAST_SCORE]
    points, needed = np.column_stack([(rows[:, 0] + rows[:, 2]) / 2, rows[:, 1]]), share * len(cycle) - 1e-9
    tree = KDTree(points)
    counts, taken = np.asarray(tree.query_ball_point(points, within_px, return_length=True)), np.zeros(len(rows), bool)
    found = []
    for row in np.argsort(-counts)[: np.count_nonzero(counts >= needed)].tolist():
        if taken[row]:
            continue
        near = tree.query_ball_point(points[row], within_px)
        if (frames := len(set(rows[near, 5].tolist()))) >= needed and not taken[near].any():
            taken[near] = True
            wander_px = float(np.hypot(*points[near].std(axis=0)))
            stillness = frames / len(cycle) * max(1 - wander_px / within_px, 0)
            found.append(Motionless(np.median(rows[near, :4], axis=0) / (size_wh * 2), stillness))
    return sorted(found, key=lambda each: -each.stillness)
