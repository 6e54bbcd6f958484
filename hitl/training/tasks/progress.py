"""A running run's line to its row."""

import math
import time

from django.db.models import QuerySet

from hitl.training.models import Run, State
from twin.live.failures import contained
from vision.training.budget import Cancelled, Status

WRITE_EVERY_S = 1.0
MOST_POINTS = 600


def still_mine(run: Run) -> QuerySet[Run]:
    """Empty once the run is cancelled, or taken over by a worker that thought this one dead."""
    return Run.objects.filter(pk=run.pk, state=State.RUNNING, resumed=run.resumed)


class Progress:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.written_at = -math.inf
        self.spacing = 1  # steps between the chart's points

    def __call__(self, status: Status) -> None:
        run = self.run
        same_stage, run.stage, run.share = status.stage == run.stage, status.stage, status.share
        if status.loss is not None and math.isfinite(status.loss):
            run.step, run.loss = status.step, float(status.loss)
            self._plot(run.step, run.loss)
        if not same_stage or time.monotonic() - self.written_at >= WRITE_EVERY_S:
            self.write()

    def write(self) -> None:
        run, wanted = self.run, True
        with contained("Noting a run's progress"):  # a database that is briefly away must not cost the night
            changes = {name: getattr(run, name) for name in ("stage", "share", "step", "loss", "losses")}
            wanted = bool(still_mine(run).update(**changes))
        self.written_at = time.monotonic()
        if not wanted:
            raise Cancelled

    def _plot(self, step: int, loss: float) -> None:
        points = self.run.losses
        while points and points[-1][0] >= step:  # it has gone back to a checkpoint, or begun another network
            points.pop()
        if not points or step - points[-1][0] >= self.spacing:
            points.append([step, float(f"{loss:.4g}")])
        if len(points) > MOST_POINTS:
            del points[1::2]
            self.spacing = max(1, (step - points[0][0]) // len(points))
