"""Boxes that are no known person's, gathered into one newcomer for each place."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from twin.tracking import belief, ellipses
from twin.tracking.bodies import TOP_M, Sightings
from twin.tracking.frames import LOOK_S, Round
from twin.tracking.tables import maxima, sums
from twin.tracking.tracks import Tracks
from vision.arrays import Floats, Ints

MISSING_SUPPORT = 0.5
BESIDE_M = (1.0, 2.5)  # at once, and at most: the reach grows at a walking pace
NEIGHBOURS = 12
FARTHEST_M = 4.0
GATE = 13.0  # squared deviations


def newcomers(seen: Sightings, worths: Floats, first_key: int, frames: Round) -> Tracks:
    """Tracks for these sightings, each taken in its likeliest posture."""
    rows, posture = np.arange(len(seen)), seen.log_odds.argmax(axis=1)
    xy, spread = seen.xy[rows, posture], seen.spread[rows, posture]
    _, first, group = np.unique(_gather(seen.camera, xy, spread), return_index=True, return_inverse=True)
    count, camera, weight = len(first), seen.camera[first], ellipses.inverse(spread)
    spread = ellipses.inverse(sums(group, weight, count))
    xy = ellipses.times(spread, sums(group, ellipses.times(weight, xy), count))
    tracks = Tracks.starting(first_key + np.arange(count), xy, spread, camera, frames.times[camera], frames.time)
    # People do not appear from nowhere, but a camera that has just come on finds those who were there all along.
    prior = np.where(frames.resumed[camera], belief.FIRST_SIGHT, belief.BIRTH)
    tracks.log_odds = prior + belief.FOUND * sums(group, np.maximum(worths, 0), count)
    tracks.support = sums(group, frames.looks[seen.camera] * LOOK_S, count)
    tracks.height_m = maxima(group, TOP_M[posture], count)
    return tracks


def recognise(tracks: Tracks, shown: Ints) -> None:
    """Someone who turns up beside the place where another went out of sight is that person, not one more."""
    missing = np.flatnonzero((tracks.id > 0) & (tracks.missed_s > 0) & (tracks.support < MISSING_SUPPORT))
    if len(missing) and len(shown):
        reach_m = np.minimum(BESIDE_M[0] + tracks.missed_s[missing], BESIDE_M[1])
        apart = cdist(tracks.origin[shown], tracks.state[missing, :2]) / reach_m
        new, old = linear_sum_assignment(np.minimum(apart, 1))
        new, old = shown[new[apart[new, old] < 1]], missing[old[apart[new, old] < 1]]
        tracks.id[new], tracks.proven[new], tracks.walked[new] = tracks.id[old], tracks.proven[old], tracks.walked[old]
        tracks.id[old], tracks.believed[old], tracks.log_odds[old] = 0, False, belief.FORGOTTEN


def _gather(cameras: Ints, xy: Floats, spread: Floats) -> Ints:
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
    return np.array(groups)
