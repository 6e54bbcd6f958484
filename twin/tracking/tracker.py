"""Follows people on the floor from the boxes of all cameras."""

from dataclasses import dataclass

import numpy as np
import shapely

from twin.observations import Observation
from twin.plan.workshop import Plan
from twin.tracking import ellipses
from twin.tracking.agreement import USUAL_RECALL, Agreement, Looks
from twin.tracking.bodies import STANDING, TOP_M, Sightings, locate
from twin.tracking.coverage import Coverage
from twin.tracking.health import SILENT_S
from twin.tracking.matching import Pairs, assign, weigh
from twin.tracking.newcomers import gather
from twin.tracking.overlaps import overlapping, share_inside
from twin.tracking.rig import Frame, Rig, rounds
from twin.tracking.scores import DOUBTFUL, ScoreScale
from twin.tracking.tables import maxima, sums
from twin.tracking.tracks import Tracks
from twin.tracking.views import Views, expect
from vision.arrays import Flags, Floats, Ints

LOOK_S = 0.2
MOST_LOOKS = 1.5
HIT = 2.2
MISS = 0.7
HIDDEN = 0.15
BIRTH = -3.0
BELIEF = 0.8
SUREST = 7.0
FORGET = -4.0
CARRY_M = 2.5
SUPPORT_S = 1.0
SUPPORT_GAIN = 0.7
WEAK_GAIN = 3.0
DUP_GAIN = 1.0
LEFT_S = 0.1
CONTEST = 0.0
DOUBLE = 0.8
OUTLIER = 6.0


@dataclass(frozen=True, slots=True)
class People:
    ids: Ints
    xy: Floats
    velocity: Floats
    unseen_s: Floats


class Tracker:
    def __init__(self, plan: Plan, coverage: Coverage) -> None:
        none = np.zeros(0, int)
        self._tracks = Tracks.starting(none, np.zeros((0, 2)), np.zeros((0, 3)), none, np.zeros(0), 0.0)
        self._time = -np.inf
        self._keys = self._ids = 0
        self._frames: list[Frame] = []
        self.replan(plan, coverage)

    def replan(self, plan: Plan, coverage: Coverage) -> None:
        self._rig = Rig(plan, coverage)
        self._agreement, self._scale = Agreement(len(self._rig)), ScoreScale(len(self._rig))
        self._latest = np.full(len(self._rig), -np.inf)
        self._area = shapely.union_all(
            shapely.make_valid([shapely.Polygon(p) for p in (plan.floor, *(zone.polygon for zone in plan.zones))])
        )
        shapely.prepare(self._area)
        self._frames = []
        self._tracks = self._tracks[np.zeros(0, int)]

    def observe(self, observation: Observation, time: float) -> None:
        self._frames.append(Frame(self._rig.numbers[observation.camera], time, observation))

    def step(self, now: float, working: frozenset[str]) -> People:
        frames, self._frames = self._frames, []
        for group in rounds(frames):
            self._fuse(group)
        tracks = self._tracks
        alive = np.array([slug in working for slug in self._rig.slugs], bool)
        looked = np.where(alive, self._latest, now)[tracks.camera]
        missed_s = looked - tracks.seen_at
        xy = tracks.state[:, :2] + tracks.state[:, 2:] * np.clip(now - self._time, 0, 1)
        shown = tracks.believed & (missed_s * tracks.speed < CARRY_M) & (looked - tracks.framed_at < LEFT_S + ~alive[tracks.camera] * SILENT_S)
        shown &= shapely.intersects_xy(self._area, xy[:, 0], xy[:, 1])
        people = People(tracks.id[shown], xy[shown], tracks.state[shown, 2:], now - tracks.seen_at[shown])
        keep = (tracks.log_odds > FORGET) & (missed_s * tracks.speed < 2 * CARRY_M) & (looked - tracks.framed_at < SILENT_S)
        if not keep.all():
            self._tracks = tracks[keep]
        return people

    def disagreeing(self) -> frozenset[str]:
        return frozenset(self._rig.slugs[camera] for camera in np.flatnonzero(self._agreement.disagrees))

    def _fuse(self, frames: list[Frame]) -> None:
        rig, tracks, agreement = self._rig, self._tracks, self._agreement
        cameras = np.array([frame.camera for frame in frames])
        times = np.zeros(len(rig))
        times[cameras] = [frame.time for frame in frames]
        looks = np.minimum(np.abs(times - self._latest) / LOOK_S, MOST_LOOKS)
        if frames[-1].time > self._time:
            seconds = min(frames[-1].time - self._time, 10)
            tracks.advance(seconds, self._latest[tracks.camera] - tracks.seen_at > 0.1)
            tracks.support *= np.exp(-seconds / SUPPORT_S)
            self._time = frames[-1].time
        self._latest = np.maximum(self._latest, times)
        age_s, trust = self._time - times, agreement.trust

        seen = locate(rig.boxes(frames), rig)
        error = agreement.error_m[:, None] ** 2 * ellipses.ROUND
        seen.spread += error[seen.camera, None]
        level = self._scale.relative(seen.camera, seen.score)
        views = expect(tracks, rig, cameras, age_s, agreement.error_m)
        view, box = overlapping(views.camera, views.search, seen.camera, seen.rays)
        double = np.clip((seen.doubled - 0.5) / 0.4, 0, 1)
        standing = -np.logaddexp(0, -tracks.log_odds) + SUPPORT_GAIN * np.log(tracks.support + 0.3)
        prior = standing[views.track][view] + (WEAK_GAIN * (level - 1) - DUP_GAIN * double)[box]
        pairs = weigh(views, seen, view, box, prior)
        hits = assign(pairs)
        track, camera = views.track[hits.view], views.camera[hits.view]
        missed = np.ones(len(views), bool)
        missed[hits.view] = False

        rank = tracks.support * tracks.believed
        spare = pairs[missed[pairs.view]]
        contested = maxima(spare.box, rank[views.track[spare.view]], len(seen))[hits.box] > tracks.support[track]
        worth = seen.likeness * (1 - DOUBLE * double) * trust[seen.camera]
        neutral = np.where(tracks.believed, np.where(tracks.walked, 0.4, 0.8), 1)[track] * DOUBTFUL
        strength = (level[hits.box] - neutral) / (1 - neutral)
        strength = np.where(strength > 0, strength * np.where(contested, CONTEST, worth[hits.box]), strength / 2)
        evidence = sums(track, HIT * strength * looks[camera], len(tracks))

        lost = np.flatnonzero(missed & (views.framed > 0.05) & (times[views.camera] >= tracks.born[views.track]))
        behind = missed[view] & (level[box] > DOUBTFUL)
        cover = sums(view[behind], share_inside(views.rays[view[behind]], seen.rays[box[behind]]), len(views))[lost]
        gone = views[lost]
        plain = np.clip(1.3 - 2 * cover, 0, 1) * np.clip(2.5 * gone.framed - 1.25, 0, 1)
        plain[plain > 0] *= rig.sees(gone.camera[plain > 0], gone.xy[plain > 0], 1.1)
        plain *= np.clip(tracks.height_m[gone.track] / TOP_M[STANDING], 0, 1) ** 2
        telling = np.log(1 - agreement.recall.clip(0, USUAL_RECALL)) / np.log(1 - USUAL_RECALL) * trust
        doubt = np.maximum(plain * telling[gone.camera], HIDDEN)
        evidence -= sums(gone.track, MISS * doubt * looks[gone.camera], len(tracks))

        spread = seen.spread[hits.box, hits.posture]
        blur = np.maximum(hits.distance2 / OUTLIER, 1) / np.maximum(level[hits.box], 0.3) ** 2
        tracks.correct(track, hits.offset, spread * blur[:, None], age_s[camera])
        tracks.log_odds = np.minimum(tracks.log_odds + evidence, SUREST)
        tracks.log_odds[track] = np.maximum(tracks.log_odds[track], BIRTH)
        tracks.support += sums(track, looks[camera] * (LOOK_S / SUPPORT_S) * level[hits.box] * trust[camera], len(tracks))
        tracks.height_m += sums(track, TOP_M[hits.posture] - tracks.height_m[track], len(tracks)) / (np.bincount(track, minlength=len(tracks)) + 2)
        np.maximum.at(tracks.seen_at, track, times[camera])
        framed = (views.framed > 0.3) | ~missed
        np.maximum.at(tracks.framed_at, views.track[framed], times[views.camera[framed]])
        tracks.camera[track] = camera
        tracks.walked |= tracks.believed & (np.hypot(*(tracks.state[:, :2] - tracks.origin).T) > 2)

        sure = tracks.believed[track]
        self._scale.learn(camera[sure], seen.score[hits.box[sure]])
        clear = level[hits.box] > DOUBTFUL
        gone = gone[plain > 0.8]
        after = tracks.state[track, :2] - tracks.state[track, 2:] * age_s[camera, None]
        found = Looks(tracks.key[track], camera, np.ones(len(track), bool), after, views.xy[hits.view] + hits.offset - after, spread - error[camera])[clear & sure]
        gone = gone[tracks.believed[gone.track]]
        absent = Looks(tracks.key[gone.track], gone.camera, np.zeros(len(gone), bool), gone.xy, np.zeros((len(gone), 2)), gone.spread)
        agreement.note(Looks.joined([found, absent]), self._time)

        fresh = level > DOUBTFUL * 0.8
        fresh[hits.box] = False
        if fresh.any():
            new = seen[fresh]
            rows, posture = np.arange(len(new)), new.log_odds.argmax(axis=1)
            xy, spread = new.xy[rows, posture], new.spread[rows, posture]
            group = gather(new.camera, xy, spread)
            count = group.max() + 1
            weight = ellipses.inverse(spread)
            spread = ellipses.inverse(sums(group, weight, count))
            xy = ellipses.times(spread, sums(group, ellipses.times(weight, xy), count))
            first = np.unique(group, return_index=True)[1]
            born = Tracks.starting(self._keys + np.arange(count), xy, spread, new.camera[first], times[new.camera[first]], self._time)
            strength = np.maximum(level[fresh] - DOUBTFUL, 0) / (1 - DOUBTFUL) * worth[fresh]
            born.log_odds = np.minimum(BIRTH + sums(group, HIT * strength, count), SUREST)
            born.support = sums(group, looks[new.camera] * (LOOK_S / SUPPORT_S) * level[fresh], count)
            born.height_m = maxima(group, TOP_M[posture], count)
            self._keys += count
            tracks = self._tracks = Tracks.joined([tracks, born])
        tracks.believed = tracks.log_odds > np.where(tracks.believed, 0, BELIEF)
        named = np.flatnonzero(tracks.believed & (tracks.id == 0))
        tracks.id[named] = self._ids + 1 + np.arange(len(named))
        self._ids += len(named)
