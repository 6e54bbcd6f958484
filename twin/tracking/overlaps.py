"""Which boxes overlap, in many pictures at once and without trying every pair."""

import numpy as np

from vision.arrays import Floats, Ints

PICTURE = 4.0  # wider than the range of an arc tangent, so each picture has its own stretch of keys


def overlapping(a_camera: Ints, a: Floats, b_camera: Ints, b: Floats) -> tuple[Ints, Ints]:
    """The rows of all pairs of a box of ``a`` and one of ``b`` that overlap in one camera's picture, by ``a``."""
    keys = b_camera * PICTURE + np.arctan(b[:, 0])
    order = np.argsort(keys)
    _, top, right, bottom = b[order].T.copy()
    reach = np.maximum.accumulate(b_camera[order] * PICTURE + np.arctan(right))
    first = np.searchsorted(reach, a_camera * PICTURE + np.arctan(a[:, 0]))
    counts = np.maximum(np.searchsorted(keys[order], a_camera * PICTURE + np.arctan(a[:, 2])) - first, 0)
    i = np.repeat(np.arange(len(a)), counts)
    j = np.arange(len(i)) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    level = np.flatnonzero((top[j] < np.repeat(a[:, 3], counts)) & (bottom[j] > np.repeat(a[:, 1], counts)))
    i, j = i[level], j[level]
    touching = right[j] > a[:, 0][i]
    return i[touching], order[j[touching]]


def share_inside(a: Floats, b: Floats) -> Floats:
    """Row by row, how much of box ``a`` lies in box ``b``."""
    width = np.maximum(np.minimum(a[:, 2], b[:, 2]) - np.maximum(a[:, 0], b[:, 0]), 0)
    height = np.maximum(np.minimum(a[:, 3], b[:, 3]) - np.maximum(a[:, 1], b[:, 1]), 0)
    share: Floats = width * height / ((a[:, 2] - a[:, 0]) * (a[:, 3] - a[:, 1]))
    return share
