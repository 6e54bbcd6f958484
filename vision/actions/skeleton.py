"""The 18 joints, in OpenPose's COCO order. With hands, 21 of the right and 21 of the left follow.

A joint is a row of x, y and how surely it is seen.
"""

from itertools import pairwise

import numpy as np

from vision.arrays import Floats

BODY_JOINTS, HAND_JOINTS = 18, 21
NOSE, NECK = 0, 1
SHOULDERS, ELBOWS, WRISTS, HIPS, EARS = [2, 5], [3, 6], [4, 7], [8, 11], [16, 17]  # right, left
SEEN = 0.3  # a joint that is less surely seen has dropped out


def _chains(*chains: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    return tuple(bone for chain in chains for bone in pairwise(chain))


BONES = _chains((1, 2, 3, 4), (1, 5, 6, 7), (1, 8, 9, 10), (1, 11, 12, 13), (1, 0, 14, 16), (0, 15, 17))
HAND_BONES = _chains(
    *(
        (wrist, *range(wrist + knuckle, wrist + knuckle + 4))
        for wrist in (BODY_JOINTS, BODY_JOINTS + HAND_JOINTS)
        for knuckle in (1, 5, 9, 13, 17)
    )
)


def joint_count(*, hands: bool) -> int:
    return BODY_JOINTS + 2 * HAND_JOINTS * hands


def seen_places(joints: Floats) -> Floats:
    """Coordinates alone, NaN where a joint has dropped out."""
    return np.where(joints[..., -1:] >= SEEN, joints[..., :-1], np.nan)


def body_size(xy: Floats) -> Floats:
    """About the shoulders' width, from whichever parts are seen and not foreshortened; NaN with none."""

    def span(a: Floats, b: Floats) -> Floats:
        length: Floats = np.linalg.norm(a - b, axis=-1)
        return length

    neck = xy[..., NECK, :]
    sizes: Floats = np.fmax.reduce(
        [
            span(xy[..., SHOULDERS[0], :], xy[..., SHOULDERS[1], :]),
            0.7 * span(neck, xy[..., HIPS, :].mean(axis=-2)),
            1.9 * span(xy[..., EARS[0], :], xy[..., EARS[1], :]),
            1.4 * span(neck, xy[..., NOSE, :]),
        ]
    )
    return sizes
