"""All of a workshop's rules."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import shapely

from twin.plan.limits import Limits
from twin.plan.workshop import Plan
from twin.rules.crowds import CrowdJudge
from twin.rules.findings import Judgement, Stay
from twin.rules.lines import LineCounter
from twin.rules.stays import Point, Visits
from twin.rules.zones import ZoneJudge
from vision.arrays import Floats, Ints


class Rules:
    def __init__(self, plan: Plan) -> None:
        self._zones: dict[str, ZoneJudge] = {}
        self._visits: dict[str, Visits] = {}
        self._crowds: dict[str, CrowdJudge] = {}
        self._lines = LineCounter(plan.lines)
        self._tracks: set[int] = set()
        self.replan(plan)

    def replan(self, plan: Plan, most_share: Mapping[str, float] | None = None) -> None:
        """Judge by another plan from now on, keeping the holds and stays of whatever is in both.

        ``most_share`` is how much of each zone its cameras see when they all work.
        """
        self._zones = {zone.slug: self._zones.get(zone.slug) or ZoneJudge(zone) for zone in plan.zones}
        self._visits = {zone.slug: self._visits.get(zone.slug) or Visits() for zone in plan.zones}
        self._crowds = {rule.slug: self._crowds.get(rule.slug) or CrowdJudge(rule) for rule in plan.crowd_rules}
        for zone in plan.zones:
            judge = self._zones[zone.slug]
            judge.accept_view((most_share or {}).get(zone.slug, 1.0))
            judge.replan(zone, plan.covered_share)
        for rule in plan.crowd_rules:
            self._crowds[rule.slug].rule = rule
        if plan.lines != self._lines.lines:
            self._lines = LineCounter(plan.lines)
        self._shapes = np.array([judge.shape for judge in self._zones.values()], object)
        shapely.prepare(self._shapes)
        self._index = shapely.STRtree(self._shapes)

    def judge(
        self,
        time: float,
        ids: Ints,
        xy: Floats,
        seen_share: Mapping[str, float],
        limits: Mapping[str, Limits] | None = None,
    ) -> Judgement:
        """Judge the people ``ids`` at ``xy``.

        ``seen_share`` is how much of each zone working cameras see; ``limits`` replace those of the zones they name.
        """
        ids, xy = np.asarray(ids, np.int64), np.asarray(xy, float).reshape(-1, 2)
        inside, tracks = self._occupants(ids, xy), set(ids.tolist())
        judgement = Judgement({}, [], [], self._lines.update(time, ids, xy), [])
        for number, (slug, judge) in enumerate(self._zones.items()):
            visits, share, people = self._visits[slug], seen_share.get(slug, 0.0), inside[number]
            ended = visits.update(time, people, tracks, self._tracks, share, judge.zone.release_s)
            judgement.stays.extend(Stay(slug, seconds) for seconds in ended if seconds > 0)
            judgement.zones[slug] = judge.judge(time, len(people), share, (limits or {}).get(slug), visits.longest_s())
            judgement.conditions.extend(judge.conditions())
        for crowd_judge in self._crowds.values():
            for crowd, condition in crowd_judge.judge(time, xy):
                judgement.crowds.append(crowd)
                judgement.conditions.append(condition)
        self._tracks = tracks
        return judgement

    def _occupants(self, ids: Ints, xy: Floats) -> dict[int, dict[int, Point]]:
        """Who is where in each zone, by the zone's number. Someone on a border is inside."""
        person, zone = self._index.query(shapely.points(xy))
        within = shapely.intersects_xy(self._shapes[zone], xy[person, 0], xy[person, 1])
        person, zone = person[within], zone[within]
        inside: dict[int, dict[int, Point]] = defaultdict(dict)
        for number, track, (x, y) in zip(zone.tolist(), ids[person].tolist(), xy[person].tolist(), strict=True):
            inside[number][track] = (x, y)
        return inside
