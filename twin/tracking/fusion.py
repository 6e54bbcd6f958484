"""One round of frames, worked into the tracks."""

import numpy as np

from twin.tracking import belief, ellipses
from twin.tracking.agreement import Looks
from twin.tracking.bodies import TOP_M, locate
from twin.tracking.frames import LOOK_S, Round
from twin.tracking.learning import Learning
from twin.tracking.masks import Masks
from twin.tracking.matching import assign, reconsider, weigh
from twin.tracking.newcomers import newcomers
from twin.tracking.overlaps import overlapping, share_inside
from twin.tracking.rig import Rig
from twin.tracking.tables import maxima, sums
from twin.tracking.tracks import Tracks
from twin.tracking.views import Views, expect
from vision.arrays import Flags, Ints

SLOW_S = 0.3  # between frames this far apart, people move as far as they stand apart
CHEST_M = 1.1
HIDDEN, PLAIN = 0.3, 0.8  # a view's plainness
OUTLIER = 6.0  # squared deviations, past which a box pulls no harder
PROOF_M, PROOF_SUPPORT = 2.0, 0.75
MASKED_SPREAD = 0.4**2 * ellipses.ROUND  # how well a hidden box places someone
MASKED_PACE = 0.3  # of their speed, that someone keeps with each frame in which their box is hidden
MASKED_MISSED_S = 1.0  # at most, so that no newcomer far off is taken for them
CLEARED_AFTER_S = 0.7  # for another camera to find them


class Fusion:
    """Making it decides which box is whose; ``apply`` then changes the tracks and what is learnt."""

    def __init__(self, tracks: Tracks, frames: Round, rig: Rig, learning: Learning, masks: Masks) -> None:
        self._tracks, self._frames, self._learning = tracks, frames, learning
        self._error = learning.agreement.error_m[:, None] ** 2 * ellipses.ROUND
        boxes, masks = masks.hide(rig.boxes(frames.frames), frames.time)
        self._seen = seen = locate(boxes, rig)
        seen.spread += self._error[seen.camera, None]
        self._strength = strength = learning.scales.strength(seen.camera, seen.score)
        self._worth = belief.worth(seen, strength, learning.agreement.trust[seen.camera])
        self._news = (1 - learning.clutter.familiar(seen)) * (1 - seen.doubled) * seen.likeness

        self._views = views = expect(tracks, rig, frames, learning.agreement.error_m)
        self._near = view, box = overlapping(views.camera, views.search, seen.camera, seen.rays)
        appeal = np.where(strength > 0, strength, strength + self._news - 1)
        pairs = weigh(tracks, views, seen, appeal, view, box)
        if len(frames.cameras) > 1 and frames.period_s.max() > SLOW_S:
            pairs = reconsider(tracks, views, seen, appeal, pairs, view, box)
        self._hits = hits = assign(pairs, views)
        self._track, self._camera = views.track[hits.view], views.camera[hits.view]
        self._missed = missed = np.bincount(hits.view, minlength=len(views)) == 0
        self._copy = belief.copied(tracks, views, pairs, hits, missed, len(seen))

        # A late frame says nothing about someone who came after it.
        lost = missed & (views.framed > 0.05) & (frames.times[views.camera] >= tracks.born[views.track])
        self._masked, self._cleared = _behind(masks, tracks, views, lost, frames.time)
        lost[self._masked] = False
        hiding = lost[view] & (strength[box] > 0)
        self._lost = views[lost]
        self._in_sight = rig.sees(self._lost.camera, self._lost.xy, CHEST_M)
        self._plain = belief.plainness(tracks, views, seen, view[hiding], box[hiding])[lost] * self._in_sight

    def apply(self) -> None:
        self._learn()
        self._weigh_evidence()
        self._move()
        self._shelter()
        self._keep_time()
        self._keep_masked()

    def looks(self) -> Looks:
        """What the cameras made of the people, for comparing them with each other."""
        tracks = self._tracks
        clear = (self._strength[self._hits.box] > 0) & tracks.believed[self._track]
        hits, track, camera = self._hits[clear], self._track[clear], self._camera[clear]
        xy = tracks.state[track, :2] - tracks.state[track, 2:] * self._frames.age_s[camera, None]
        offset = self._seen.xy[hits.box, hits.posture] - xy
        spread = self._seen.spread[hits.box, hits.posture] - self._error[camera]
        found = Looks(tracks.key[track], camera, np.ones(len(track), bool), xy, offset, spread)
        lost = self._lost[(self._plain > PLAIN) & tracks.believed[self._lost.track]]
        missed = Looks(
            tracks.key[lost.track], lost.camera, np.zeros(len(lost), bool), lost.xy, 0 * lost.xy, lost.spread
        )
        return Looks.joined([found, missed])

    def newcomers(self, first_key: int) -> Tracks | None:
        spare = (self._worth > 0) | ((self._strength + belief.SLACK * self._news > 0) & (self._seen.doubled == 0))
        spare[self._hits.box] = False
        return newcomers(self._seen[spare], self._worth[spare], first_key, self._frames) if spare.any() else None

    def _learn(self) -> None:
        believed, seen, views, lonely = self._tracks.believed, self._seen, self._views, self._strength <= 0
        view, box = self._near
        beside = lonely[box] & believed[views.track[view]]
        view, box = view[beside], box[beside]
        lonely[box[share_inside(seen.rays[box], views.rays[view]) > 0.2]] = False
        self._learning.clutter.learn(seen, lonely, self._frames)
        people = self._hits.box[believed[self._track] & (self._worth[self._hits.box] > 0)]
        self._learning.scales.learn(seen.camera[people], seen.score[people])

    def _weigh_evidence(self) -> None:
        tracks, track, box, lost, looks = self._tracks, self._track, self._hits.box, self._lost, self._frames.looks
        found = belief.found(tracks, track, self._worth[box], self._news[box], self._copy) * looks[self._camera]
        missed = belief.missed(tracks, lost.track, self._plain * self._learning.agreement.alertness[lost.camera])
        missed *= looks[lost.camera] * (self._in_sight | (lost.camera == tracks.camera[lost.track]))
        tracks.log_odds += sums(track, found, len(tracks)) - sums(lost.track, missed, len(tracks))
        tracks.log_odds[track] = np.maximum(tracks.log_odds[track], belief.BIRTH)
        tracks.support += sums(track, np.maximum(found, 0) * (LOOK_S / belief.FOUND), len(tracks))

    def _move(self) -> None:
        tracks, track, hits = self._tracks, self._track, self._hits
        blur = np.maximum(hits.distance2 / OUTLIER, 1) / (0.6 + 0.4 * self._strength[hits.box]) ** 2
        spread = self._seen.spread[hits.box, hits.posture] * blur[:, None]
        tracks.correct(track, hits.offset, spread, self._frames.age_s[self._camera])
        change_m = sums(track, TOP_M[hits.posture] - tracks.height_m[track], len(tracks))
        tracks.height_m += change_m / (np.bincount(track, minlength=len(tracks)) + 2)
        walked = np.hypot(*(tracks.state[:, :2] - tracks.origin).T) > PROOF_M
        tracks.walked |= tracks.believed & walked
        tracks.proven |= tracks.believed & (walked | (tracks.support > PROOF_SUPPORT))

    def _shelter(self) -> None:
        """A walker who went behind something and does not come out has stopped there."""
        tracks, lost = self._tracks, self._lost
        tracks.hideout[self._track] = np.nan
        unseen = tracks.believed & (np.bincount(lost.track, minlength=len(tracks)) > 0)
        unseen[self._track] = False
        if not unseen.any():
            return
        plain = maxima(lost.track, self._plain, len(tracks))
        hidden, known = unseen & (plain < HIDDEN), np.isfinite(tracks.hideout[:, 0])
        tracks.hideout[hidden & ~known] = tracks.state[hidden & ~known, :2]
        tracks.hideout[hidden] += (tracks.state[hidden, :2] - tracks.hideout[hidden]) / 3
        overdue = unseen & known & (plain > PLAIN)
        tracks.state[overdue, :2], tracks.state[overdue, 2:] = tracks.hideout[overdue], 0

    def _keep_time(self) -> None:
        tracks, views, frames = self._tracks, self._views, self._frames
        waited_s = np.append(frames.period_s, 0)[tracks.camera]  # the last entry serves those whose camera is gone
        tracks.missed_s += waited_s
        tracks.missed_s[self._track] = 0
        framed = (views.framed > 0.3) | ~self._missed
        due_s = maxima(views.track[framed], frames.period_s[views.camera[framed]], len(tracks))
        tracks.outside_s = np.minimum(tracks.outside_s + waited_s, np.where(due_s > 0, -due_s, np.inf))
        np.maximum.at(tracks.seen_at, self._track, frames.times[self._camera])
        tracks.camera[self._track] = self._camera

    def _keep_masked(self) -> None:
        """Someone whose box a mask may have taken is believed as if they had kept it, and waits where they are."""
        if not len(self._masked):
            return
        tracks, views = self._tracks, self._views[self._masked]
        tracks.log_odds += sums(views.track, belief.FOUND * self._frames.looks[views.camera], len(tracks))
        waiting = np.setdiff1d(views.track, self._track)
        spread = np.tile(MASKED_SPREAD, (len(waiting), 1))
        tracks.correct(waiting, np.zeros((len(waiting), 2)), spread, np.zeros(len(waiting)))
        tracks.state[waiting, 2:] *= MASKED_PACE
        tracks.missed_s[waiting] = np.minimum(tracks.missed_s[waiting], MASKED_MISSED_S)
        tracks.log_odds[np.intersect1d(views.track[self._cleared], waiting)] = belief.FORGOTTEN


def _behind(masks: Masks, tracks: Tracks, views: Views, lost: Flags, time: float) -> tuple[Ints, Flags]:
    """The lost views of people behind a mask, and for each whether pictures have shown since that no one is there."""
    if not len(masks):
        return np.zeros(0, int), np.zeros(0, bool)
    candidates = np.flatnonzero(lost & tracks.believed[views.track])
    rows, clear_before = masks.over(views[candidates])
    seen_at = tracks.seen_at[views.track[candidates[rows]]]
    return candidates[rows], seen_at < np.minimum(clear_before, time - CLEARED_AFTER_S)
