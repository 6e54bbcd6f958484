"""When more training is of no use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

Reason: TypeAlias = Literal["time", "loss", "oscillation", "shift"]

SHIFT_MARGIN_S = 40 * 60
OSCILLATION_OVER = 8  # checkpoints
LEAST_FALL = 0.01  # of the loss, from the first half of those to the second
LEAST_TURNS = 3


@dataclass(frozen=True)
class StopRules:
    loss_below: float | None = None
    oscillation: bool = False
    shift_starts_in_s: float | None = None  # from when the budget is made; the run ends 40 minutes before

    def reason(self, losses: Sequence[float]) -> Reason | None:
        """``losses`` holds the smoothed loss at each checkpoint so far."""
        if self.loss_below is not None and losses and losses[-1] <= self.loss_below:
            return "loss"
        return "oscillation" if self.oscillation and oscillates(losses) else None


def oscillates(losses: Sequence[float]) -> bool:
    """The loss goes up and down, and no longer falls."""
    recent = np.array(losses[-OSCILLATION_OVER:])
    if len(recent) < OSCILLATION_OVER:
        return False
    earlier, later = recent.reshape(2, -1).mean(axis=1)
    turns = np.count_nonzero(np.diff(np.diff(recent) > 0))
    return bool(later > earlier * (1 - LEAST_FALL) and turns >= LEAST_TURNS)
