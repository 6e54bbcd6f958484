"""People as jointed bodies. A pose is a row of ``POSES``: x forward, y left, z up, for someone 1.75 m tall."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from vision.arrays import Flags, Floats, Ints

STATURE_M = 1.75
PHASES = 12  # poses in one cycle of an activity
STRIDE_M = 1.45

# Each paired joint has its right-hand twin at the next index.
HEAD, NECK, PELVIS, SHOULDER, ELBOW, HAND, HIP, KNEE, ANKLE, TOE = 0, 1, 2, 3, 5, 7, 9, 11, 13, 15


class Activity(IntEnum):
    STAND = 0
    WALK = 1
    WORK = 2
    BEND = 3
    CROUCH = 4
    LIE = 5

    @property
    def pose(self) -> int:
        return self * PHASES


@dataclass(frozen=True)
class Bodies:
    """People at one moment (a row each), or at several (moments × people). A person's id is their place, from 1."""

    xy: Floats
    heading_rad: Floats
    pose: Ints
    height_m: Floats

    @classmethod
    def placed(cls, xy: ArrayLike, activity: Activity = Activity.STAND, heading_rad: float = 0.0) -> Self:
        spots = np.asarray(xy, float).reshape(-1, 2)
        count = len(spots)
        return cls(spots, np.full(count, heading_rad), np.full(count, activity.pose), np.full(count, STATURE_M))

    def __getitem__(self, chosen: int | Ints | Flags | tuple[Ints, ...] | None) -> "Bodies":
        return Bodies(self.xy[chosen], self.heading_rad[chosen], self.pose[chosen], self.height_m[chosen])

    def placing(self, shapes: Floats) -> Floats:
        """Each person's points in the world, from a table of points for each pose such as ``POSES``."""
        points = shapes[self.pose] * (self.height_m / STATURE_M)[..., None, None]
        cos, sin = np.cos(self.heading_rad)[..., None], np.sin(self.heading_rad)[..., None]
        forward, left = points[..., 0].copy(), points[..., 1].copy()
        points[..., 0] = forward * cos - left * sin + self.xy[..., :1]
        points[..., 1] = forward * sin + left * cos + self.xy[..., 1:]
        return points


def _hanging(length_m: float, forward_deg: float, outward: float = 0.0) -> Floats:
    angle = math.radians(forward_deg)
    direction = np.array([math.sin(angle), outward, -math.cos(angle)])
    limb: Floats = direction * (length_m / math.hypot(1, outward))
    return limb


def _limbs(activity: Activity, swing: float, lift: float) -> tuple[float, float, float, float, float, float]:
    """The trunk's lean and one side's thigh, shin, upper arm and forearm, in degrees from hanging, and its splay."""
    match activity:
        case Activity.WALK:
            thigh = 6 + 23 * swing
            return 4, thigh, thigh - 10 - 42 * max(lift, 0), -22 * swing, 22 - 30 * swing, 0.14
        case Activity.WORK:
            return 11 + 3 * abs(lift), 3, -2, 28 + 16 * swing, 88 + 12 * lift, 0.2
        case Activity.BEND:
            return 52 + 14 * abs(lift), 20, -8, 22 + 14 * swing, 42 + 14 * lift, 0.14
        case Activity.CROUCH:
            return 30 + 6 * abs(lift), 98, -38, 30 + 14 * swing, 70 + 14 * lift, 0.25
        case Activity.LIE:
            return 0, 14 * max(swing, 0), -8 * max(swing, 0), 0, 12, 0.2 + 0.7 * max(lift, 0)
    return 1, 3 * swing, 3 * swing - 2, -3, 14 + 65 * max(swing, 0) ** 4, 0.15


def _pose(activity: Activity, phase: int) -> Floats:
    joints = np.zeros((TOE + 2, 3))
    for twin, side in enumerate((1, -1)):
        turn = math.tau * phase / PHASES
        lean, thigh, shin, arm, forearm, splay = _limbs(activity, side * math.sin(turn), side * math.cos(turn))
        joints[NECK] = _hanging(0.54, 180 - lean)
        joints[HEAD] = joints[NECK] + _hanging(0.155, 172 - lean)
        joints[SHOULDER + twin] = joints[NECK] * 0.88 + (0, side * 0.185, 0)
        joints[ELBOW + twin] = joints[SHOULDER + twin] + _hanging(0.29, arm, side * splay)
        joints[HAND + twin] = joints[ELBOW + twin] + _hanging(0.31, forearm, side * (splay - forearm / 200))
        joints[HIP + twin] = (0, side * 0.09, 0)
        joints[KNEE + twin] = joints[HIP + twin] + _hanging(0.44, thigh, side * splay * 0.25)
        joints[ANKLE + twin] = joints[KNEE + twin] + _hanging(0.43, shin)
        joints[TOE + twin] = joints[ANKLE + twin] + _hanging(0.15, 82, side * 0.2)
    if activity is Activity.LIE:
        joints = joints[:, ::-1] * (-1, 1, 1) + (0, 0, 0.11)
    else:
        joints[:, 2] -= joints[:, 2].min() - 0.05
    joints[:, :2] -= (joints[NECK] + joints[PELVIS] + joints[ANKLE : ANKLE + 2].mean(axis=0))[:2] / 3
    return joints


POSES: Floats = np.array([_pose(activity, phase) for activity in Activity for phase in range(PHASES)])
