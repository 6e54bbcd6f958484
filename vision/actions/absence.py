"""An empty station is idle, though the clips may never have shown it empty."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from vision.actions.smoothing import BRIDGE_S
from vision.actions.spec import STEP_S
from vision.arrays import Flags, Floats

UNREADABLE_SHARE = 0.3  # with more of the work done out of sight, having no joints says nothing


def longest_absence_s(unread_work: Iterable[Flags], work_steps: int) -> float | None:
    """For how long work may go on with no joints, from where it did so in each clip."""
    runs = [len(list(run)) for clip in unread_work for unread, run in groupby(clip.tolist()) if unread]
    return round(BRIDGE_S + max(runs, default=0) * STEP_S, 1) if sum(runs) <= UNREADABLE_SHARE * work_steps else None


class Absence:
    def __init__(self, longest_s: float | None) -> None:
        self._longest_s = longest_s
        self._steps = 0

    def overrule(self, probabilities: Floats, person: bool) -> Floats:
        self._steps = 0 if person else self._steps + 1
        gone = self._longest_s is not None and self._steps * STEP_S > self._longest_s
        return np.eye(len(probabilities), dtype=np.float32)[0] if gone else probabilities
