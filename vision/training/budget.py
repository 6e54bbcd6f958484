"""The time that a training run may take, and its line to whoever watches it. Nothing here imports torch."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from vision.training.stopping import SHIFT_MARGIN_S, Reason, StopRules

Stage: TypeAlias = Literal["reading", "labelling", "training", "scoring"]

REPORT_FILE = "report.json"


class Cancelled(Exception):
    """Raised by a watcher, to end the run."""


@dataclass(frozen=True)
class Status:
    stage: Stage
    share: float  # of the whole budget
    step: int = 0
    loss: float | None = None


class Budget:
    def __init__(
        self,
        seconds: float,
        watch: Callable[[Status], None] = lambda status: None,
        rules: StopRules | None = None,
        most_steps: float = math.inf,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """``most_steps`` bounds each training loop, where a result must not depend on the machine's speed."""
        self.rules = rules or StopRules()
        shift_s = self.rules.shift_starts_in_s
        self.seconds = seconds if shift_s is None else min(seconds, shift_s - SHIFT_MARGIN_S)
        self.cut_s = seconds - self.seconds  # what the coming shift takes from the plan
        self.most_steps = most_steps
        self.clock = clock
        self.stopped_by: Reason = "shift" if self.cut_s else "time"
        self._watch = watch
        self._began = clock()

    @property
    def left_s(self) -> float:
        return self.seconds - (self.clock() - self._began)

    def report(self, stage: Stage, step: int = 0, loss: float | None = None) -> None:
        """Call it at least every few seconds: it is also where a run is cancelled."""
        share = 1 - self.left_s / self.seconds if self.seconds > 0 else 1.0
        self._watch(Status(stage, min(1.0, max(0.0, share)), step, loss))
