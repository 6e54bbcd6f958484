"""Uncertainty on the floor. An ellipse is a symmetric 2×2 matrix, held as (xx, xy, yy) along the last axis."""

import numpy as np

from vision.arrays import Floats

ROUND = np.array([1.0, 0.0, 1.0])


def determinant(ellipse: Floats) -> Floats:
    return ellipse[..., 0] * ellipse[..., 2] - ellipse[..., 1] ** 2


def inverse(ellipse: Floats) -> Floats:
    flipped: Floats = ellipse[..., ::-1] * (1, -1, 1)
    return flipped / determinant(ellipse)[..., None]


def times(ellipse: Floats, xy: Floats) -> Floats:
    return ellipse[..., :2] * xy[..., :1] + ellipse[..., 1:] * xy[..., 1:]


def distance2(ellipse: Floats, xy: Floats) -> Floats:
    """The square of the Mahalanobis length of ``xy``."""
    x, y = xy[..., 0], xy[..., 1]
    return (ellipse[..., 2] * x * x - 2 * ellipse[..., 1] * x * y + ellipse[..., 0] * y * y) / determinant(ellipse)
