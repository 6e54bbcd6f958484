"""How well each camera agrees with the others about the people whom they share."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from twin.tracking import ellipses
from twin.tracking.tables import Table, sums
from vision.arrays import Flags, Floats, Ints

LEAST_ERROR_M = 0.16  # no calibration is trusted further
FIRST_ERROR_M = 0.2
TRUSTED_M = 0.45
MOST_ERROR_M = 2.0
MEDIAN_DISTANCE2 = 1.386  # of χ² with two degrees of freedom
STRAY_M = 4.0  # how far from a person whom it missed a camera's box may be taken for that person, misplaced
FLAG_M, UNFLAG_M = 0.6, 0.4
MEMORY = 60  # comparisons
STEADY_S = 5.0
USUAL_RECALL = 0.85


@dataclass
class Looks(Table):
    """A camera's clear box on a track, or its lack of any where the track was in plain view."""

    key: Ints  # the track's
    camera: Ints
    found: Flags
    xy: Floats  # the track's
    offset: Floats  # of the box from there
    spread: Floats  # by geometry alone


@dataclass
class Agreement(Table):
    """A row for each camera. Each is compared with what the others say without it, so none can vouch for itself."""

    error_m: Floats  # the deviation that its geometry does not explain
    recall: Floats  # how often it finds those whom the others find
    bias: Floats
    suspect_s: Floats
    disagrees: Flags

    @classmethod
    def fresh(cls, cameras: int) -> Self:
        error_m, recall = np.full(cameras, FIRST_ERROR_M), np.full(cameras, USUAL_RECALL)
        return cls(error_m, recall, np.zeros((cameras, 2)), np.zeros(cameras), np.zeros(cameras, bool))

    @property
    def trust(self) -> Floats:
        """The weight of a camera's boxes. It is never nil: no other camera may see that place."""
        trust: Floats = np.clip((TRUSTED_M / self.error_m) ** 2, 0.2, 1)
        return trust

    @property
    def alertness(self) -> Floats:
        """The weight of a camera's misses."""
        alertness: Floats = np.log1p(-np.minimum(self.recall, USUAL_RECALL)) / np.log1p(-USUAL_RECALL) * self.trust
        return alertness

    def audit(self, looks: Looks, seconds: float) -> None:
        """Learn from the looks of the last ``seconds``."""
        cameras = len(self.error_m)
        # One row for each camera and track: its last box, if it had any.
        looks = looks[np.argsort(looks.found, kind="stable")[::-1]]
        looks = looks[np.unique(looks.key * cameras + looks.camera, return_index=True)[1]]
        track = np.unique(looks.key, return_inverse=True)[1]
        spread = looks.spread + self.error_m[looks.camera, None] ** 2 * ellipses.ROUND
        weight = ellipses.inverse(spread) * looks.found[:, None]
        own = np.column_stack([weight, ellipses.times(weight, looks.offset), self.trust[looks.camera] * looks.found])
        others = sums(track, own, len(looks))[track] - own
        shared = others[:, 5] > 0.01
        vouched = np.minimum(others[:, 5], 1) * shared
        self.recall += _step(looks.camera, vouched, looks.found - self.recall[looks.camera], cameras)

        offset, compared = looks.offset.copy(), shared & looks.found
        missed, stray = np.flatnonzero(shared & ~looks.found), np.flatnonzero(~shared & looks.found)
        if len(missed) and len(stray):
            # A camera that is far out matches no one: it misses people, and has boxes of its own beside them.
            places = np.column_stack([looks.xy + looks.offset, looks.camera * 2 * STRAY_M])
            apart_m, nearest = KDTree(places[stray]).query(places[missed], distance_upper_bound=STRAY_M)
            missed, stray = missed[np.isfinite(apart_m)], stray[np.asarray(nearest)[np.isfinite(apart_m)]]
            offset[missed], spread[missed] = places[stray, :2] - looks.xy[missed], spread[stray]
            compared[missed] = True

        camera, vouched, others = looks.camera[compared], vouched[compared], others[compared]
        their_spread = ellipses.inverse(others[:, :3])
        apart = offset[compared] - ellipses.times(their_spread, others[:, 3:5])
        spread = spread[compared] + their_spread
        # A running median: half of the comparisons should lie outside the ellipse.
        outside = ellipses.distance2(spread, apart) > MEDIAN_DISTANCE2
        change = _step(camera, vouched, outside - 0.5, cameras)
        self.error_m = (self.error_m * np.exp(6 * change)).clip(LEAST_ERROR_M, MOST_ERROR_M)
        for axis in (0, 1):
            surprise = (apart[:, axis] - self.bias[camera, axis]).clip(-1, 1)
            self.bias[:, axis] += _step(camera, vouched, surprise, cameras)
        self._judge(np.bincount(camera, minlength=cameras) > 0, seconds)

    def _judge(self, compared: Flags, seconds: float) -> None:
        off_m = np.maximum(np.hypot(*self.bias.T), self.error_m)
        suspect = off_m > np.where(self.disagrees, UNFLAG_M, FLAG_M)
        self.suspect_s = (self.suspect_s + compared * np.where(suspect, seconds, -seconds)).clip(0, STEADY_S)
        self.disagrees = np.where(self.disagrees, self.suspect_s > 0, self.suspect_s >= STEADY_S)


def _step(cameras: Ints, weights: Floats, surprises: Floats, count: int) -> Floats:
    """How far a running mean moves for each camera."""
    return sums(cameras, weights * surprises, count) / (MEMORY + sums(cameras, weights, count))
