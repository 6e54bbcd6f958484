"""Everyone who is, or may be, on the floor, and the Kalman filter that moves them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from twin.tracking import ellipses
from twin.tracking.tables import Table, sums
from vision.arrays import Flags, Floats, Ints

AGILITY = 0.3  # m²/s³: how freely people change their pace and their way
WAITING_AGILITY = 0.03  # of someone who stood still when last seen
MOMENTUM_S = 6.0
PACE_SD = 0.9  # m/s along each axis, of someone seen for the first time
STILL_M_S = 0.45
SETTLE_S = 2.0
TERMS = np.array([[0, 1, 3, 4], [1, 2, 4, 5], [3, 4, 6, 7], [4, 5, 7, 8]])  # three ellipses as one 4×4 matrix


@dataclass
class Tracks(Table):
    key: Ints
    id: Ints  # 0 until first believed
    state: Floats  # x, y, vx, vy
    covariance: Floats
    log_odds: Floats  # that this is a person
    believed: Flags
    support: Floats  # how many cameras have been finding it in the last second or so
    height_m: Floats  # in its present posture
    origin: Floats  # where it was first seen
    hideout: Floats  # where it was hidden since it was last found; NaN if nowhere
    proven: Flags  # it has walked, or had clear boxes for a while: furniture does neither
    walked: Flags
    born: Floats
    seen_at: Floats
    camera: Ints  # the one that found it last
    missed_s: Floats  # for how long that camera has been looking in vain; its silence is no evidence
    outside_s: Floats  # for how long it has been outside every picture; negative until another frame is due

    @classmethod
    def starting(cls, keys: Ints, xy: Floats, spread: Floats, cameras: Ints, times: Floats, time: float) -> Self:
        """Tracks at ``time`` for those first seen at ``times``."""
        count, age_s = len(keys), (time - times)[:, None]
        pace = np.tile(PACE_SD**2 * ellipses.ROUND, (count, 1))
        return cls(
            key=keys,
            id=np.zeros(count, int),
            state=np.hstack([xy, np.zeros((count, 2))]),
            covariance=np.hstack([spread + pace * age_s**2, pace * age_s, pace])[:, TERMS],
            log_odds=np.zeros(count),
            believed=np.zeros(count, bool),
            support=np.zeros(count),
            height_m=np.zeros(count),
            origin=xy,
            hideout=np.full((count, 2), np.nan),
            proven=np.zeros(count, bool),
            walked=np.zeros(count, bool),
            born=times,
            seen_at=times.copy(),
            camera=cameras,
            missed_s=np.zeros(count),
            outside_s=np.full(count, -1.0),
        )

    @classmethod
    def none(cls) -> Self:
        return cls.starting(np.zeros(0, int), np.zeros((0, 2)), np.zeros((0, 3)), np.zeros(0, int), np.zeros(0), 0.0)

    @property
    def speed(self) -> Floats:
        return np.hypot(self.state[:, 2], self.state[:, 3])

    @property
    def settled(self) -> Flags:
        """Those who were followed for a good while, and stood still when last seen."""
        return self.believed & (self.seen_at - self.born > SETTLE_S) & (self.speed < STILL_M_S)

    def advance(self, seconds: float) -> None:
        """Move on in time. Whoever stood still and is now hidden stays put instead of drifting."""
        waiting = (self.missed_s > 0.3) & (self.speed < STILL_M_S)
        self.state[waiting, 2:] = 0
        self.covariance[waiting, 2:] *= math.exp(-2 * seconds)
        self.covariance[waiting, :, 2:] *= math.exp(-2 * seconds)
        self.support *= math.exp(-seconds)
        kept = math.exp(-seconds / MOMENTUM_S)
        step = np.diag([1, 1, kept, kept]) + np.eye(4, k=2) * MOMENTUM_S * (1 - kept)
        noise = np.outer([seconds**3 / 3, seconds**2 / 2, seconds], ellipses.ROUND).ravel()[TERMS]
        self.state = self.state @ step.T
        self.covariance = step @ self.covariance @ step.T
        self.covariance += np.where(waiting, WAITING_AGILITY, AGILITY)[:, None, None] * noise

    def places(self, rows: Ints, age_s: Floats) -> tuple[Floats, Floats]:
        """Where these tracks were ``age_s`` ago, with the ellipses."""
        state, age_s = self.state[rows], age_s[:, None]
        terms = self.covariance.reshape(-1, 16)[:, [0, 1, 5, 2, 3, 7, 10, 11, 15]][rows]
        spread = terms[:, :3] - 2 * age_s * terms[:, 3:6] + age_s**2 * terms[:, 6:] + _wander(age_s)
        return state[:, :2] - age_s * state[:, 2:], spread

    def correct(self, rows: Ints, offset: Floats, spread: Floats, age_s: Floats) -> None:
        """Fuse sightings, any number for a track, that lay ``offset`` from where it was ``age_s`` ago."""
        age_s = age_s[:, None]
        weight = ellipses.inverse(spread + _wander(age_s))
        pull = ellipses.times(weight, offset)
        terms = np.hstack([weight, -age_s * weight, age_s**2 * weight, pull, -age_s * pull])
        totals = sums(rows, terms, len(self))
        covariance = np.linalg.solve(np.eye(4) + self.covariance @ totals[:, TERMS], self.covariance)
        self.covariance = (covariance + covariance.transpose(0, 2, 1)) / 2
        self.state = self.state + np.einsum("nij,nj->ni", self.covariance, totals[:, 9:])


def _wander(age_s: Floats) -> Floats:
    spread: Floats = AGILITY / 3 * age_s**3 * ellipses.ROUND
    return spread
