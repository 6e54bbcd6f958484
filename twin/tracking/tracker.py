"""Follows people on the floor from the boxes of all cameras."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from twin.observations import Observation
from twin.plan.workshop import Plan
from twin.tracking import belief
from twin.tracking.agreement import Looks
from twin.tracking.coverage import Coverage
from twin.tracking.frames import Frame, Round, in_rounds
from twin.tracking.fusion import Fusion
from twin.tracking.health import LATE_S, SILENT_S
from twin.tracking.learning import Learning
from twin.tracking.masks import Mask, Masks
from twin.tracking.newcomers import recognise
from twin.tracking.rig import Rig
from twin.tracking.tracks import Tracks
from vision.arrays import Flags, Floats, Ints

CARRY_M = 2.5  # how far a hidden walker is carried on; past that their place is a guess
RETURN_S = 3.0  # someone who steps out of every picture keeps their id for this long
FORECAST_S = 1.0
MARGIN_M = 0.75  # round the floor, so that an error of place does not lose someone who stands by a wall
JITTER_S = 0.02
AUDIT_S = 0.45
LONGEST_STEP_S = SILENT_S + RETURN_S
NO_CAMERA = -1


@dataclass(frozen=True, slots=True)
class People:
    ids: Ints
    xy: Floats
    velocity: Floats
    unseen_s: Floats
    walked: Flags
    found_by: list[str]


class Tracker:
    _tracks: Tracks
    _time: float  # of the tracks: that of the newest frame
    _latest: Floats  # the time of each camera's newest frame
    _stepped: float
    _audited: float
    _looks: list[Looks]

    def __init__(self, plan: Plan, coverage: Coverage) -> None:
        self._rig = Rig(plan, coverage)
        self._learning = Learning.fresh(len(self._rig))
        self._area = _area(plan)
        self._keys = self._ids = 0
        self._waiting: list[tuple[Observation, float]] = []
        self.mask(())
        self._forget(-math.inf)

    def replan(self, plan: Plan, coverage: Coverage) -> None:
        """Keep the people, and what is known of each camera unless it was calibrated anew."""
        old, new = self._rig, Rig(plan, coverage)
        same = {slug: n for n, slug in enumerate(old.slugs) if new.model(slug) is old.models[n]}
        rows = np.array([same.get(slug, len(old)) for slug in new.slugs], int)
        self._learning = self._learning.renumbered(rows)
        self._latest = np.append(self._latest, -np.inf)[rows]
        renumbered = np.array([*(new.numbers.get(slug, NO_CAMERA) for slug in old.slugs), NO_CAMERA])
        self._tracks.camera = renumbered[self._tracks.camera]
        self._rig, self._area, self._looks = new, _area(plan), []
        self.mask([mask for mask in self._given if mask.camera in same])

    def mask(self, masks: Sequence[Mask]) -> None:
        self._given, self._masks = masks, Masks.of(masks, self._rig)

    def observe(self, observation: Observation, time: float) -> None:
        self._waiting.append((observation, time))

    def step(self, now: float, working: frozenset[str]) -> People:
        """Fuse what has come since the last step, and say who is where ``now``."""
        if not -LATE_S < now - self._stepped < LONGEST_STEP_S:
            self._forget(now)  # the clock was set, or the engine stood still: no one is where they were
        numbers = self._rig.numbers
        frames = [Frame(numbers[seen.camera], time, seen) for seen, time in self._waiting if seen.camera in numbers]
        self._waiting = []
        for group in in_rounds(frames):
            self._fuse(Round(group, self._latest, self._time))

        tracks = self._tracks
        orphans = ~np.array([*(slug in working for slug in self._rig.slugs), False])[tracks.camera]
        tracks.outside_s[orphans] += now - self._stepped
        self._stepped = now
        carried_m = tracks.missed_s * tracks.speed
        xy = tracks.state[:, :2] + tracks.state[:, 2:] * min(max(now - self._time, 0), FORECAST_S)
        shown = tracks.believed & (carried_m < CARRY_M) & (tracks.outside_s < -JITTER_S)
        shown &= shapely.intersects_xy(self._area, xy[:, 0], xy[:, 1])
        recognise(tracks, np.flatnonzero(shown & (tracks.id == 0)))
        shown &= tracks.believed
        named = np.flatnonzero(shown & (tracks.id == 0))
        tracks.id[named] = self._ids + 1 + np.arange(len(named))
        self._ids += len(named)

        kept = (tracks.log_odds > belief.FORGOTTEN) & (carried_m < 2 * CARRY_M) & (tracks.outside_s < RETURN_S)
        self._tracks = tracks if kept.all() else tracks[kept]
        unseen_s = now - tracks.seen_at[shown]
        slugs = [*self._rig.slugs, ""]
        found_by = [slugs[camera] for camera in tracks.camera[shown].tolist()]
        return People(tracks.id[shown], xy[shown], tracks.state[shown, 2:], unseen_s, tracks.walked[shown], found_by)

    def disagreeing(self) -> frozenset[str]:
        """The cameras that steadily put people elsewhere than the others do."""
        return frozenset(self._rig.slugs[camera] for camera in np.flatnonzero(self._learning.agreement.disagrees))

    def _forget(self, now: float) -> None:
        self._tracks = Tracks.none()
        self._latest = np.full(len(self._rig), -np.inf)
        self._time = self._audited = -math.inf
        self._stepped = now
        self._looks = []
        self._waiting = [(seen, time) for seen, time in self._waiting if abs(now - time) < LONGEST_STEP_S]

    def _fuse(self, frames: Round) -> None:
        if frames.time > self._time:
            self._tracks.advance(min(frames.time - self._time, LONGEST_STEP_S))
        self._time, self._latest = frames.time, np.maximum(self._latest, frames.times)
        fusion = Fusion(self._tracks, frames, self._rig, self._learning, self._masks)
        fusion.apply()
        if len(self._rig) > 1:
            self._compare(fusion.looks())
        if born := fusion.newcomers(self._keys):
            self._keys += len(born)
            self._tracks = Tracks.joined([self._tracks, born])
        tracks = self._tracks
        tracks.log_odds = np.minimum(tracks.log_odds, belief.SUREST)
        tracks.believed = tracks.log_odds > np.where(tracks.believed, 0, belief.BELIEVED)

    def _compare(self, looks: Looks) -> None:
        self._looks.append(looks)
        if self._time - self._audited >= AUDIT_S:
            if looks := Looks.joined(self._looks):
                self._learning.agreement.audit(looks, min(self._time - self._audited, 1.0))
            self._looks, self._audited = [], self._time


def _area(plan: Plan) -> shapely.Geometry:
    """Where people are reported: on the floor, and in any zone that reaches past it."""
    polygons = [shapely.Polygon(polygon) for polygon in (plan.floor, *(zone.polygon for zone in plan.zones))]
    area = shapely.union_all(shapely.make_valid(polygons)).buffer(MARGIN_M, quad_segs=2)
    shapely.prepare(area)
    return area
