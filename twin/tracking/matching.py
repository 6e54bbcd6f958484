"""Which box is whose: one assignment for all the frames of a round."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from twin.tracking import ellipses
from twin.tracking.bodies import Sightings
from twin.tracking.tables import Table, maxima, sums
from twin.tracking.tracks import Tracks
from twin.tracking.views import Views
from vision.arrays import Flags, Floats, Ints

EXPECTED = 3.0  # log odds of a box that is a known person's against a new or false one, at a density of one per m²
# What moves those odds: a track that many cameras find, one that may be no one, a weak box, a box inside another.
SUPPORTED, UNPROVEN, WEAK, DOUBLED = 0.9, 1.5, 1.5, 1.0
CLEAR_LEAD = 1.0
GUIDANCE = 0.25  # the weight of another camera's first choice, which may be wrong
GATE = 16.0  # squared deviations


@dataclass
class Pairs(Table):
    """A box that may be a track's, in the posture that suits the track best."""

    view: Ints
    box: Ints
    posture: Ints
    offset: Floats  # of the box's place from the track's
    distance2: Floats
    fit: Floats  # the log likelihood of the place and posture
    gain: Floats  # log odds against the two being strangers


def weigh(tracks: Tracks, views: Views, sightings: Sightings, strength: Floats, view: Ints, box: Ints) -> Pairs:
    """Those of the pairs of ``view`` and ``box`` that are credible."""
    # Arrays are posture × term × pair, and the gate takes a posture at a time, since most pairs fail it.
    box_xy, box_spread = (
        np.ascontiguousarray(column.transpose(1, 2, 0)) for column in (sightings.xy, sightings.spread)
    )
    xy, spread = views.xy.T.take(view, axis=1), views.spread.T.take(view, axis=1)
    distance2 = np.array(
        [
            ellipses.distance2((spreads.take(box, axis=1) + spread).T, (places.take(box, axis=1) - xy).T)
            for places, spreads in zip(box_xy, box_spread, strict=True)
        ]
    )
    near = np.flatnonzero(distance2.min(axis=0) < GATE)
    view, box, distance2 = view[near], box[near], distance2.take(near, axis=1)
    spread = (box_spread.take(box, axis=2) + spread.take(near, axis=1)).transpose(0, 2, 1)

    # Student's t, since boxes jump when people pass each other, and people turn sharply.
    fits = sightings.log_odds.T.take(box, axis=1) - 0.5 * np.log(ellipses.determinant(spread))
    fits -= 4 * np.log(1 + distance2 / 6) + GATE * (distance2 >= GATE)
    fit = fits.max(axis=0)
    claim = SUPPORTED * np.log(tracks.support + 0.3) - np.minimum(np.logaddexp(0, -tracks.log_odds), UNPROVEN)
    gain = fit + EXPECTED + claim[views.track][view] + (WEAK * (strength - 1) - DOUBLED * sightings.doubled)[box]
    rows = np.flatnonzero(gain > 0)
    posture = fits.take(rows, axis=1).argmax(axis=0)
    view, box = view[rows], box[rows]
    offset = sightings.xy[box, posture] - views.xy[view]
    return Pairs(view, box, posture, offset, distance2[posture, rows], fit[rows], gain[rows])


def reconsider(
    tracks: Tracks, views: Views, sightings: Sightings, strength: Floats, pairs: Pairs, view: Ints, box: Ints
) -> Pairs:
    """Weigh again, each camera now guided by where the others' first choices put the people."""
    hits = assign(pairs, views)
    weight = ellipses.inverse(sightings.spread[hits.box, hits.posture])
    weight *= GUIDANCE * np.maximum(1 + strength[hits.box, None], 0) / 2
    own = np.zeros((len(views), 5))
    own[hits.view] = np.hstack([weight, ellipses.times(weight, hits.offset)])
    others = sums(views.track, own, len(tracks))[views.track] - own
    spread = ellipses.inverse(ellipses.inverse(views.spread) + others[:, :3])
    shift = ellipses.times(spread, others[:, 3:])
    pairs = weigh(tracks, replace(views, xy=views.xy + shift, spread=spread), sightings, strength, view, box)
    pairs.offset += shift[pairs.view]
    return pairs


def assign(pairs: Pairs, views: Views) -> Pairs:
    """Pairs in which no view and no box comes twice: first the clear winners, then the best total of the rest."""
    if not len(pairs):
        return pairs
    view, box, gain = pairs.view, pairs.box, pairs.gain
    chosen = gain > np.maximum(_next_best(view, gain), _next_best(box, gain)) + CLEAR_LEAD
    rest = np.flatnonzero((np.bincount(view, chosen)[view] == 0) & (np.bincount(box, chosen)[box] == 0))
    if len(rest):
        for rows in np.split(rest, np.flatnonzero(np.diff(views.camera[view[rest]])) + 1):
            chosen[rows] = _solve(view[rows], box[rows], gain[rows])
    return pairs[chosen]


def _next_best(groups: Ints, gain: Floats) -> Floats:
    """For each row, the greatest gain of the other rows in its group; far below any when there is none."""
    count, gain = int(groups.max()) + 1, gain + CLEAR_LEAD
    best = maxima(groups, gain, count)[groups]
    leads = gain == best
    leads &= np.bincount(groups, leads)[groups] == 1
    return np.where(leads, maxima(groups, gain * ~leads, count)[groups], best) - CLEAR_LEAD


def _solve(view: Ints, box: Ints, gain: Floats) -> Flags:
    row, column = ((np.bincount(ends) > 0).cumsum()[ends] - 1 for ends in (view, box))
    gains = np.zeros((row.max() + 1, column.max() + 1))
    gains[row, column] = gain
    chosen = np.zeros(gains.shape, bool)
    chosen[linear_sum_assignment(gains, maximize=True)] = True
    matched: Flags = chosen[row, column]
    return matched
