"""How well each camera agrees with the others about the people whom they share."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from twin.tracking import ellipses
from twin.tracking.tables import Table, sums
from vision.arrays import Flags, Floats, Ints

AUDIT_S = 0.45
LEAST_ERROR_M = 0.12  # no calibration is trusted further
FIRST_ERROR_M = 0.2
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


class Agreement:
    """Each camera is compared with what the others say without it, so that none can vouch for itself."""

    def __init__(self, cameras: int) -> None:
        self.error_m = np.full(cameras, FIRST_ERROR_M)  # the deviation that its geometry does not explain
        self.recall = np.full(cameras, USUAL_RECALL)  # how often it finds those whom the others find
        self.bias = np.zeros((cameras, 2))
        self.astray = np.zeros(cameras)  # the share of its boxes that are far from where the others put the person
        self.suspect_s = np.zeros(cameras)
        self.disagrees = np.zeros(cameras, bool)
        self._looks: list[Looks] = []
        self._audited = -np.inf

    @property
    def trust(self) -> Floats:
        trust: Floats = np.clip((0.45 / self.error_m) ** 2, 0.2, 1)
        return trust

    def note(self, looks: Looks, time: float) -> None:
        self._looks.append(looks)
        if time - self._audited >= AUDIT_S:
            looks, self._looks = Looks.joined(self._looks), []
            if len(looks) and len(self.error_m) > 1:
                self._audit(looks, min(time - self._audited, 1.0))
            self._audited = time

    def _audit(self, looks: Looks, seconds: float) -> None:
        cameras = len(self.error_m)
        # One row for each camera and track: its last box, if it had any.
        looks = looks[np.argsort(looks.found, kind="stable")[::-1]]
        looks = looks[np.unique(looks.key * cameras + looks.camera, return_index=True)[1]]
        track = np.cumsum(np.diff(looks.key, prepend=looks.key[0]) > 0)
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
