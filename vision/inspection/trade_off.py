"""The curve from which QC chooses between defects that escape and good parts that go to review."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

POINTS = 40


class Point(TypedDict):
    max_anomaly: float
    good_reviewed: float | None  # shares; None without any picture of that kind
    defects_passed: float | None


def trade_off(good: Sequence[float], defective: Sequence[float]) -> list[Point]:
    """From the anomalies of pictures whose truth is known. The model's own limit, 1, is always a point."""
    known = [np.sort(np.asarray(scores, float)) for scores in (good, defective)]
    limits = {1.0}
    for scores in known:
        if len(scores):
            limits.update((np.ceil(np.quantile(scores, np.linspace(0, 1, POINTS // 2 + 1)) * 1000) / 1000).tolist())
    points = []
    for limit in sorted(limits):
        passed = [
            float(np.searchsorted(scores, limit, "right") / len(scores)) if len(scores) else None for scores in known
        ]
        points.append(
            Point(
                max_anomaly=limit,
                good_reviewed=None if passed[0] is None else round(1 - passed[0], 4),
                defects_passed=None if passed[1] is None else round(passed[1], 4),
            )
        )
    return points
