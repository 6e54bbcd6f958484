"""More than N people in a circle of R metres, anywhere."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import KDTree

from twin.plan.limits import CrowdRule
from twin.rules.findings import Condition, Crowd
from twin.rules.holds import Hold
from vision.arrays import Floats

MAX_PAIRS = 3000  # past this many close pairs only circles round people are tried, to keep the tick short
MAX_CROWDS = 50


def find_crowds(xy: Floats, max_people: int, radius_m: float) -> list[Crowd]:
    """Separate circles that each hold too many people, the fullest first."""
    if len(xy) <= max_people:
        return []
    reach_m = radius_m + 1e-6
    neighbours = np.asarray(KDTree(xy).query_ball_point(xy, 2 * reach_m, return_length=True))
    suspects = neighbours > max_people
    if suspects.sum() <= max_people:
        return []
    xy = centres = xy[suspects]
    tree = KDTree(xy)
    if neighbours[suspects].sum() <= 2 * MAX_PAIRS:
        centres = np.vstack([xy, _circles_through(xy[tree.query_pairs(2 * radius_m, output_type="ndarray")], radius_m)])
    counts = np.asarray(tree.query_ball_point(centres, reach_m, return_length=True))
    crowds: list[Crowd] = []
    while counts.max() > max_people and len(crowds) < MAX_CROWDS:
        centre = centres[counts.argmax()]
        members = xy[np.linalg.norm(xy - centre, axis=1) <= reach_m + 1e-9]
        middle = members.mean(axis=0)  # steadier on the map, where it serves as well
        x, y = middle if np.linalg.norm(members - middle, axis=1).max() <= reach_m else centre
        crowds.append(Crowd(float(x), float(y), radius_m, int(counts.max())))
        counts[np.linalg.norm(centres - centre, axis=1) <= 2 * reach_m] = 0
    return crowds


def _circles_through(pairs: Floats, radius_m: float) -> Floats:
    """A fullest circle can be moved until two people are on its rim, and one of such pairs has it on either side."""
    half = (pairs[:, 1] - pairs[:, 0]) / 2
    length = np.linalg.norm(half, axis=1, keepdims=True).clip(1e-9)
    aside = half[:, ::-1] * (-1, 1) / length * np.sqrt((radius_m**2 - length**2).clip(0))
    return np.vstack([pairs[:, 0] + half + aside, pairs[:, 0] + half - aside])


@dataclass(slots=True)
class _Gathering:
    crowd: Crowd
    hold: Hold = field(default_factory=Hold)


class CrowdJudge:
    """One crowd rule. Each place has its own hold, so that brief groups here and there do not add up to an alarm."""

    def __init__(self, rule: CrowdRule) -> None:
        self.rule = rule
        self._gatherings: list[_Gathering] = []

    def judge(self, time: float, xy: Floats) -> list[tuple[Crowd, Condition]]:
        rule, waiting, found = self.rule, list(self._gatherings), []
        for crowd in find_crowds(xy, rule.max_people, rule.radius_m):
            apart_m = [math.hypot(old.crowd.x - crowd.x, old.crowd.y - crowd.y) for old in waiting]
            if apart_m and min(apart_m) <= 2 * rule.radius_m + 1:
                found.append(_Gathering(crowd, waiting.pop(apart_m.index(min(apart_m))).hold))
            else:
                found.append(_Gathering(crowd))
        for gatherings, breached in ((found, True), (waiting, False)):
            for gathering in gatherings:
                gathering.hold.update(time, breached, rule.hold_s, rule.release_s)
        self._gatherings = [gathering for gathering in found + waiting if gathering.hold.since is not None]
        return [
            (
                g.crowd,
                Condition("crowd", rule.slug, g.crowd.count, rule.max_people, g.hold.since, (g.crowd.x, g.crowd.y)),
            )
            for g in self._gatherings
            if g.hold.active and g.hold.since is not None
        ]
