"""Follows people on the floor from the boxes of all cameras."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from twin.observations import Observation
from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from vision.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class People:
    ids: Ints
    xy: Floats
    velocity: Floats
    unseen_s: Floats


class Tracker:
    def __init__(self, plan: Plan, coverage: Coverage) -> None:
        self._rows = np.zeros((0, 4))
        self._next = 1
        self.replan(plan, coverage)

    def replan(self, plan: Plan, coverage: Coverage) -> None:
        self._models = {camera.slug: camera.model() for camera in plan.cameras}

    def observe(self, observation: Observation, time: float) -> None:
        model = self._models[observation.camera]
        assert model is not None
        boxes = np.array([box for box in observation.boxes if box[4] > 0.4]).reshape(-1, 5)
        xy = model.to_floor((boxes[:, :2] + boxes[:, 2:4]) / 2, 0.87)
        xy = xy[np.isfinite(xy[:, 0])]
        cost = np.linalg.norm(xy[:, None] - self._rows[:, 1:3], axis=2).clip(0, 1)
        fresh = np.ones(len(xy), bool)
        for i, j in zip(*linear_sum_assignment(cost), strict=True):
            if cost[i, j] < 1:
                self._rows[j, 1:], fresh[i] = (*xy[i], time), False
        for x, y in xy[fresh]:
            self._rows = np.vstack([self._rows, (self._next, x, y, time)])
            self._next += 1

    def step(self, now: float, working: frozenset[str]) -> People:
        rows = self._rows = self._rows[now - self._rows[:, 3] < 0.7]
        return People(rows[:, 0].astype(int), rows[:, 1:3].copy(), np.zeros((len(rows), 2)), now - rows[:, 3])

    def disagreeing(self) -> frozenset[str]:
        return frozenset()
