"""Is a track a person? Boxes speak for it, and so does their absence against it, where a camera had it in plain view.

Evidence is in log odds for each look. A clear box outweighs three cameras that miss the person, since a plan never
holds everything that blocks a view, and an undercount is the dangerous error.
"""

import numpy as np

from twin.tracking.bodies import STANDING, TOP_M, Sightings
from twin.tracking.matching import Pairs
from twin.tracking.overlaps import share_inside
from twin.tracking.rig import Rig
from twin.tracking.tables import maxima, sums
from twin.tracking.tracks import Tracks
from twin.tracking.views import Views
from vision.arrays import Flags, Floats, Ints

FOUND = 2.2
MISSED = 0.7
MISSED_NEWCOMER = 1.5  # it has no record to set against a miss
HIDDEN = 0.15  # of a miss, where something hides the place
BIRTH, FIRST_SIGHT, BELIEVED, SUREST, FORGOTTEN = -3.0, -1.2, 0.8, 7.0, -4.0
DOUBLE = 0.7  # of its strength that a box loses by lying inside a surer one
# A box that is too weak to start a person still keeps one, above all one who has walked: furniture does not.
KEEPS_STILL, KEEPS_WALKER = 0.1, 0.5
CHEST_M = 1.1
CONTEST = 0.0
COV0, COV1 = 0.9, 0.6


def worth(seen: Sightings, strength: Floats, trust: Floats) -> Floats:
    """How much each box says for there being a person, from -1 to 1."""
    return np.where(strength > 0, np.maximum(strength - DOUBLE * seen.doubled, 0) * seen.likeness * trust, strength)


def contested(tracks: Tracks, views: Views, pairs: Pairs, hits: Pairs, missed: Flags, boxes: int) -> Flags:
    """The hits whose box would do as well for a better supported person who got none: no sign of a second one."""
    spare = np.flatnonzero(missed[pairs.view])
    rivals = maxima(pairs.box[spare], (tracks.support * tracks.believed)[views.track[pairs.view[spare]]], boxes)
    return rivals[hits.box] > tracks.support[views.track[hits.view]]


def found(tracks: Tracks, track: Ints, worths: Floats, doubled: Floats) -> Floats:
    """The evidence of each box for its track."""
    slack = (tracks.believed * np.where(tracks.walked, KEEPS_WALKER, KEEPS_STILL))[track] * (1 - doubled)
    evidence = (worths + slack) / (1 + slack)
    return FOUND * np.where(evidence > 0, evidence, evidence / 2)


def plainness(lost: Views, covered: Floats, tracks: Tracks, rig: Rig) -> tuple[Floats, Flags]:
    """How plainly each camera should have seen a track, from 0 to 1, and whether it has a line of sight to it."""
    in_sight = rig.sees(lost.camera, lost.xy, CHEST_M)
    upright = np.minimum(tracks.height_m[lost.track] / TOP_M[STANDING], 1) ** 2  # those who are down hide easily
    plain = np.clip((COV0 - covered) / COV1, 0, 1) * np.clip(2.5 * lost.framed - 1.25, 0, 1) * upright * in_sight
    return plain, in_sight


def covered(views: Views, seen: Sightings, view: Ints, box: Ints) -> Floats:
    """How much of each view these boxes cover."""
    return sums(view, share_inside(views.rays[view], seen.rays[box]), len(views))


def missed(tracks: Tracks, track: Ints, plain: Floats) -> Floats:
    """The evidence against each track of a frame that lacks it."""
    return np.where(tracks.believed[track], MISSED, MISSED_NEWCOMER) * np.maximum(plain, HIDDEN)
