"""Boxes that are no known person's, gathered into one newcomer for each place."""

import numpy as np
from scipy.spatial import KDTree

from twin.tracking import ellipses
from vision.arrays import Floats, Ints

NEIGHBOURS = 12
FARTHEST_M = 4.0
GATE = 9.0  # squared deviations


def gather(cameras: Ints, xy: Floats, spread: Floats) -> Ints:
    """A group number for each sighting. Groups grow closest pair first, and hold at most one box of a camera."""
    groups = list(range(len(xy)))
    if len(set(cameras.tolist())) < 2:
        return np.array(groups, int)
    _, near = KDTree(xy).query(xy, min(NEIGHBOURS, len(xy)), distance_upper_bound=FARTHEST_M)
    i, j = np.repeat(groups, np.shape(near)[1]), np.ravel(near)
    i, j = i[j < len(xy)], j[j < len(xy)]
    joint = spread[i] + spread[j]
    distance2 = ellipses.distance2(joint, xy[i] - xy[j])
    close = np.flatnonzero((distance2 < GATE) & (cameras[i] != cameras[j]))
    close = close[np.argsort(distance2[close] + np.log(ellipses.determinant(joint[close])))]

    members = [{camera: row} for row, camera in enumerate(cameras.tolist())]
    xy, spread = xy.copy(), spread.copy()
    for first, second in zip(i[close].tolist(), j[close].tolist(), strict=True):
        a, b = groups[first], groups[second]
        if not members[a].keys().isdisjoint(members[b]):
            continue
        both, apart = spread[a] + spread[b], xy[b] - xy[a]
        if ellipses.distance2(both, apart) < GATE:
            xy[a] += ellipses.times(spread[a], ellipses.times(ellipses.inverse(both), apart))
            spread[a] = ellipses.inverse(ellipses.inverse(spread[[a, b]]).sum(axis=0))
            members[a] |= members[b]
            for row in members[b].values():
                groups[row] = a
    return np.unique(groups, return_inverse=True)[1]
