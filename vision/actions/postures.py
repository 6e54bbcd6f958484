"""Joints as the numbers that the network reads."""

import numpy as np

from vision.actions.skeleton import BODY_JOINTS, HAND_JOINTS, NECK, body_size, seen_places
from vision.actions.smoothing import Smoother
from vision.actions.spec import ActionSpec
from vision.arrays import Floats


def posture_size(spec: ActionSpec) -> int:
    return 2 * spec.joints * spec.dimensions


class Postures:
    """For a stream of steps, or for several side by side."""

    def __init__(self, spec: ActionSpec, streams: int = 1) -> None:
        self._spec = spec
        self._smoother = Smoother((streams, spec.joints, spec.dimensions))

    def push(self, joints: Floats) -> Floats:
        """Steps × streams × joints give smooth places and then their speeds, NaN where missing.

        The neck says where the person is. The other joints are measured from it, in sizes of the body.
        Of another sensor's joints nothing is known, so the first stands in for the neck.
        """
        places, speeds = map(np.stack, zip(*map(self._smoother.push, seen_places(joints)), strict=True))
        root = NECK if self._spec.from_video else 0
        around = places - places[..., root, None, :]
        if self._spec.from_video:
            for wrist in range(BODY_JOINTS, self._spec.joints, HAND_JOINTS):
                around[..., wrist + 1 : wrist + HAND_JOINTS, :] -= around[..., wrist, None, :]
            size = np.maximum(body_size(places), 0.01)[..., None, None]
            around, speeds = around / size, speeds / size
        around[..., root, :] = places[..., root, :]
        return np.concatenate([around, speeds], axis=-2).reshape(*joints.shape[:2], -1).astype(np.float32)
