"""Which box is whose: one assignment for all the frames of a round."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from twin.tracking import ellipses
from twin.tracking.bodies import Sightings
from twin.tracking.tables import Table, sums
from twin.tracking.tracks import Tracks
from twin.tracking.views import Views
from vision.arrays import Floats, Ints

EXPECTED = 3.0  # log odds of a box that is a known person's against a new or false one, at a density of one per m²
# What moves those odds: a track that many cameras find, one that may be no one, a weak box, a box inside another.
SUPPORTED, UNPROVEN, WEAK, DOUBLED = 0.9, 1.5, 1.5, 1.0
GUIDANCE = 0.25  # the weight of another camera's first choice, which may be wrong
GATE = 20.0  # squared deviations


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
    claim = SUPPORTED * np.log(tracks.support + 0.3) - np.minimum(np.logaddexp(0, -tracks.log_odds), UNPROVEN)
    prior = claim[views.track][view] + (WEAK * (strength - 1) - DOUBLED * sightings.doubled)[box]
    offset = sightings.xy.take(box, axis=0) - views.xy.take(view, axis=0)[:, None]
    spread = sightings.spread.take(box, axis=0) + views.spread.take(view, axis=0)[:, None]
    distance2 = ellipses.distance2(spread, offset)
    # Student's t, since boxes jump when people pass each other, and people turn sharply.
    gains = sightings.log_odds.take(box, axis=0) - 0.5 * np.log(ellipses.determinant(spread))
    gains -= 4 * np.log1p(distance2 / 6)
    gains[distance2 > GATE] = -np.inf
    posture = gains.argmax(axis=1)
    fit = gains[np.arange(len(box)), posture]
    gain = fit + prior + EXPECTED
    rows = np.flatnonzero(gain > 0)
    posture = posture[rows]
    return Pairs(view[rows], box[rows], posture, offset[rows, posture], distance2[rows, posture], fit[rows], gain[rows])


def reconsider(
    tracks: Tracks, views: Views, sightings: Sightings, strength: Floats, pairs: Pairs, view: Ints, box: Ints
) -> Pairs:
    """Weigh again, each camera now guided by where the others' first choices put the people."""
    hits = assign(pairs)
    weight = ellipses.inverse(sightings.spread[hits.box, hits.posture])
    weight *= GUIDANCE * (1 + strength[hits.box, None]) / 2
    own = np.zeros((len(views), 5))
    own[hits.view] = np.hstack([weight, ellipses.times(weight, hits.offset)])
    others = sums(views.track, own, len(tracks))[views.track] - own
    spread = ellipses.inverse(ellipses.inverse(views.spread) + others[:, :3])
    shift = ellipses.times(spread, others[:, 3:])
    pairs = weigh(tracks, replace(views, xy=views.xy + shift, spread=spread), sightings, strength, view, box)
    pairs.offset += shift[pairs.view]
    return pairs


def assign(pairs: Pairs) -> Pairs:
    """The pairs with the greatest total gain in which no view and no box comes twice. They must be sorted by view."""
    alone = (np.bincount(pairs.view)[pairs.view] == 1) & (np.bincount(pairs.box)[pairs.box] == 1)
    rivals = np.flatnonzero(~alone)
    if not len(rivals):
        return pairs
    view, box = pairs.view[rivals], pairs.box[rivals]
    first = np.flatnonzero(np.diff(view, prepend=-1))
    count, boxes = len(first), int(box.max()) + 1
    # Each view gets a column of its own for staying unmatched. Whole numbers keep the solver from circling on ties.
    costs = np.insert(-1 - np.rint(pairs.gain[rivals] * 50), first, -1)
    columns = np.insert(box, first, boxes + np.arange(count))
    starts = np.append(first + np.arange(count), len(costs))
    _, chosen = min_weight_full_bipartite_matching(csr_array((costs, columns, starts), (count, boxes + count)))
    alone[rivals] = np.repeat(chosen, np.diff(first, append=len(view))) == box
    return pairs[alone]
