"""Is a track a person? Boxes speak for it, and their absence against it where a camera had it in plain view.

Evidence is in log odds for each look. A clear box outweighs two cameras that miss a known person, since no plan holds
everything that blocks a view, and an undercount is the dangerous error.
"""

import numpy as np

from twin.tracking.bodies import STANDING, TOP_M, Sightings
from twin.tracking.matching import Pairs
from twin.tracking.overlaps import share_inside
from twin.tracking.tables import maxima, sums
from twin.tracking.tracks import Tracks
from twin.tracking.views import Views
from vision.arrays import Flags, Floats, Ints

BIRTH, FIRST_SIGHT, BELIEVED, SUREST, FORGOTTEN = -3.0, -0.3, 0.8, 7.0, -4.0
FOUND = 2.2
MISSED = 0.85
MISSED_NEWCOMER = 2.0  # it has no record to set against a miss
HIDDEN, HIDDEN_STILL = 0.2, 0.04  # of a miss, where something hides the place: a walker would have come out again
# How far below doubtful a box still counts, unless it is clutter or a double: more so for a proven person.
SLACK, SLACK_PROVEN = 0.25, 0.6
SAME_FIT, DISTINCT_FIT = 2.5, 6.5  # by how much a box suits its track better than another, in log likelihood
SETTLED_COVER = 1.6  # someone who stood there a moment ago is far more likely hidden than gone
TRUNK = 0.6  # of a box's width and height: the part that a detector needs to see
CLEAR_COVER = 0.4  # detectors find people of whom this much lies in others' boxes


def worth(seen: Sightings, strength: Floats, trust: Floats) -> Floats:
    """How much each box says for there being a person, from -1 to 1."""
    return np.where(strength > 0, np.maximum(strength - seen.doubled, 0) * seen.likeness * trust, strength)


def copied(tracks: Tracks, views: Views, pairs: Pairs, hits: Pairs, missed: Flags, boxes: int) -> Floats:
    """Towards 1 for a hit whose box would do as well for a better supported person who got none.

    Without this, cameras that differ a little would each keep their own copy of one person alive.
    """
    own_support, own_fit = np.full(boxes, np.inf), np.zeros(boxes)
    own_support[hits.box], own_fit[hits.box] = tracks.support[views.track[hits.view]], hits.fit
    support = (tracks.support * tracks.believed)[views.track[pairs.view]]
    rivals = np.flatnonzero(missed[pairs.view] & (support > own_support[pairs.box]))
    box = pairs.box[rivals]
    as_well = np.interp(own_fit[box] - pairs.fit[rivals], (SAME_FIT, DISTINCT_FIT), (1, 0))
    return maxima(box, as_well, boxes)[hits.box]


def found(tracks: Tracks, track: Ints, worths: Floats, news: Floats, copy: Floats) -> Floats:
    """The evidence of each box for its track. ``news`` is 0 for a box that would be there without the person."""
    slack = np.where(tracks.believed & tracks.proven, SLACK_PROVEN, SLACK)[track] * news
    evidence = (worths + slack) / (1 + slack)
    return FOUND * np.where(evidence > 0, evidence * (1 - copy), evidence / 2)


def plainness(tracks: Tracks, views: Views, seen: Sightings, view: Ints, box: Ints) -> Floats:
    """How plainly each view should show its person, from 0 to 1, with these boxes of other people in the way."""
    rays = views.rays[view]
    trunk = rays + (rays[:, [2, 3, 0, 1]] - rays) * (1 - TRUNK) / 2
    covered = sums(view, share_inside(trunk, seen.rays[box]), len(views))
    upright = np.minimum(tracks.height_m[views.track] / TOP_M[STANDING], 1) ** 2  # those who are down hide easily
    covered *= np.where(tracks.settled, SETTLED_COVER, 1)[views.track]
    clear = np.interp(covered, (CLEAR_COVER, 1), (1, 0))
    plain: Floats = clear * np.interp(views.framed, (0.5, 0.9), (0, 1)) * upright
    return plain


def missed(tracks: Tracks, track: Ints, plain: Floats) -> Floats:
    """The evidence against each track of a frame that lacks it."""
    hidden = np.where(tracks.settled, HIDDEN_STILL, HIDDEN)
    return np.where(tracks.believed, MISSED, MISSED_NEWCOMER)[track] * np.maximum(plain, hidden[track])
