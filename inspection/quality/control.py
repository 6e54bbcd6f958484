"""The p-chart: whether a run of defect rates could all come from one steady process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import bdtr, bdtrik

from vision.arrays import Floats, Ints

Signal: TypeAlias = Literal["", "above", "run"]

TAIL = 0.00135  # what three sigmas leave on each side of a normal curve
FEWEST_GROUPS = 8
RUN = 9


@dataclass(frozen=True)
class ControlChart:
    centre: float
    lower: list[float]
    upper: list[float]
    signals: list[Signal]


def control_chart(defective: Sequence[int], inspected: Sequence[int]) -> ControlChart | None:
    """None until there are enough groups. Each must have at least one part.

    The limits are the binomial's own: with a few defects a group, three sigmas would raise false alarms many
    times too often. Groups above their limit are left out of the centre line, so that they cannot hide themselves.
    """
    if len(inspected) < FEWEST_GROUPS:
        return None
    bad, sizes = np.array(defective), np.array(inspected)
    steady = np.ones(len(sizes), bool)
    while True:
        rate = (bad[steady].sum() + 0.5) / (sizes[steady].sum() + 1)  # never quite 0, where one defect would alarm
        most = _quantile(1 - TAIL, sizes, rate)
        if not (steady & (bad > most)).any():
            break
        steady &= bad <= most
    signals: list[Signal] = []
    median, run = _quantile(0.5, sizes, rate), 0
    for index, count in enumerate(bad):
        run = run + 1 if count > max(median[index], rate * sizes[index]) else 0
        signals.append("above" if count > most[index] else "run" if run >= RUN else "")
    centre = float(bad[steady].sum() / sizes[steady].sum())
    return ControlChart(centre, (_quantile(TAIL, sizes, rate) / sizes).tolist(), (most / sizes).tolist(), signals)


def _quantile(share: float, sizes: Ints, rate: float) -> Floats:
    """As scipy.stats.binom.ppf, whose import would add a second to every start."""
    counts: Floats = np.where(bdtr(0, sizes, rate) >= share, 0, np.ceil(bdtrik(share, sizes, rate)))
    return counts
