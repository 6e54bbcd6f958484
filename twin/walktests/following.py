"""Following the one person in a zone, and noting where the cameras found and lost them."""

import math
from typing import Literal

import numpy as np
import shapely
from pydantic import BaseModel

from twin.plan.shapes import Point, Polygon
from vision.arrays import Floats

STRIDE_M = 0.25  # spots are kept on a grid this fine
EXIT_M = 1.5  # someone outside the zone and this near to the last sighting has walked out
LONGEST_TICK_S = 1.0  # a stalled engine watched nothing meanwhile


class Loss(BaseModel):
    at: Point | None  # where they were last found; None when they never were
    duration_s: float = 0.0


class Record(BaseModel):
    state: Literal["waiting", "seen", "lost", "outside", "crowded"] = "waiting"
    last: Point | None = None
    seen_s: float = 0.0
    crowded_s: float = 0.0  # with several people in the zone, one could stand in for the other: nothing is learnt
    spots: list[Point] = []
    losses: list[Loss] = []

    @property
    def lost_s(self) -> float:
        return sum(loss.duration_s for loss in self.losses)


class Follower:
    """``staying`` says that the person has promised to be in the zone, so that not finding them is always a loss."""

    def __init__(self, polygon: Polygon, record: Record, *, staying: bool, patience_s: float) -> None:
        self.record = record
        self._zone = shapely.Polygon(polygon)
        self._staying, self._patience_s = staying, patience_s
        self._spots = set(record.spots)
        self._time: float | None = None
        self._found = -math.inf

    def follow(self, time: float, xy: Floats, unseen_s: Floats, *, recording: bool = True) -> None:
        """Take in the people at one moment. While not ``recording``, only note where the person is."""
        record = self.record
        inside = shapely.intersects_xy(self._zone, xy[:, 0], xy[:, 1])
        # The tracker carries a hidden person for some seconds; this test is of the cameras themselves.
        found = unseen_s <= self._patience_s
        present = np.flatnonzero(inside & found)
        if len(present) == 1 and time - unseen_s[present[0]] > self._found + 1e-3:
            self._found = time - unseen_s[present[0]]
            x, y = (np.round(xy[present[0]] / STRIDE_M) * STRIDE_M).tolist()
            record.last = (x, y)
        if not recording:
            return
        elapsed_s = 0.0 if self._time is None else min(time - self._time, LONGEST_TICK_S)
        self._time = time
        if len(present) > 1:
            record.state = "crowded"
            record.crowded_s += elapsed_s
        elif len(present) == 1:
            self._seen(elapsed_s)
        elif self._staying or record.state == "lost":
            self._lost(elapsed_s)
        elif record.state in ("seen", "crowded"):
            if self._walked_out(xy[found]):
                record.state = "outside"
            else:
                self._lost(elapsed_s)

    def _seen(self, elapsed_s: float) -> None:
        record = self.record
        record.state = "seen"
        record.seen_s += elapsed_s
        if record.last and record.last not in self._spots:
            self._spots.add(record.last)
            record.spots.append(record.last)

    def _lost(self, elapsed_s: float) -> None:
        record = self.record
        if record.state != "lost":
            record.state = "lost"
            record.losses.append(Loss(at=record.last))
        record.losses[-1].duration_s += elapsed_s

    def _walked_out(self, others: Floats) -> bool:
        last = self.record.last
        return last is None or bool((np.linalg.norm(others - last, axis=1) <= EXIT_M).any())
