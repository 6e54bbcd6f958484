"""One zone's limits, judged from bare counts."""

import math
from typing import NamedTuple

import shapely

from twin.plan.limits import Limits, Zone
from twin.rules.findings import Condition, Kind, ZoneState, ZoneStatus
from twin.rules.holds import Hold

SHARE_SLACK = 0.005


class Capacity(NamedTuple):
    people: int
    kind: Kind
    limit: float  # in the kind's own unit


def capacity(limits: Limits, area_m2: float) -> Capacity | None:
    """The tightest of the limits on numbers: too many people is one breach, however many limits it passes."""
    if limits.no_entry:
        return Capacity(0, "no_entry", 0)
    if limits.max_density is not None:
        people = math.floor(limits.max_density * area_m2 + 1e-9)
        if limits.max_people is None or people < limits.max_people:
            return Capacity(people, "density", limits.max_density)
    return None if limits.max_people is None else Capacity(limits.max_people, "max_people", limits.max_people)


class Watch:
    """The hold of one rule, with what was last seen of its breach."""

    def __init__(self) -> None:
        self.hold = Hold()
        self.finding: tuple[Kind, float, float] | None = None  # kind, value, limit
        self.best_share = 0.0  # the most of the zone that was in view during the breach

    def verdict(self, breached: bool, covered: bool, seen_share: float) -> bool | None:
        """Seeing no breach counts only with as much in view as when it was seen.

        So a lost camera clears nothing, while a zone that always has a blind corner can still clear.
        """
        if self.hold.since is None:
            self.best_share = 0.0
        self.best_share = max(self.best_share, seen_share)
        if breached:
            return True
        return False if covered or (seen_share > 0 and seen_share >= self.best_share - SHARE_SLACK) else None


class ZoneJudge:
    def __init__(self, zone: Zone, covered_share: float = 0.95) -> None:
        self._too_many, self._lone, self._stay = Watch(), Watch(), Watch()
        self._near = Hold()
        self.replan(zone, covered_share)

    def replan(self, zone: Zone, covered_share: float) -> None:
        self.zone, self._covered_share = zone, covered_share
        self.shape = shapely.Polygon(zone.polygon)
        self.area_m2 = max(self.shape.area, 1e-6)
        centre = self.shape.representative_point()
        self._centre = (centre.x, centre.y)

    def accept_view(self, most_share: float) -> None:
        """A breach does not wait for more of the zone to be seen than its cameras can see when they all work."""
        for watch in (self._too_many, self._stay):
            watch.best_share = min(watch.best_share, most_share)

    def judge(
        self, time: float, count: int, seen_share: float = 1.0, limits: Limits | None = None, stay_s: float = 0.0
    ) -> ZoneStatus:
        """Judge ``count`` people in view, of whom one has stayed ``stay_s``, by ``limits`` or else the zone's own."""
        zone, limits = self.zone, limits or self.zone
        seen, covered = seen_share > 0, seen_share >= self._covered_share - 1e-9
        count = count if seen else 0
        room = capacity(limits, self.area_m2)

        crowded = room is not None and count > room.people
        verdict = self._too_many.verdict(crowded, covered or room is None, seen_share)
        self._too_many.hold.update(time, verdict, 0.0 if limits.no_entry else zone.hold_s, zone.release_s)
        if room is not None and crowded:
            self._too_many.finding = (room.kind, count / self.area_m2 if room.kind == "density" else count, room.limit)

        # A second person may be out of view, so one person in view proves nothing unless the zone is covered.
        verdict = limits.no_lone_working and not crowded and count < 2 and (count == 1 if covered else None)
        self._lone.hold.update(time, verdict, zone.hold_s, zone.release_s)
        self._lone.finding = ("lone_working", 1, 2)

        overstayed = seen and limits.max_stay_s is not None and stay_s > limits.max_stay_s
        verdict = self._stay.verdict(overstayed, covered or limits.max_stay_s is None, seen_share)
        self._stay.hold.update(time, verdict, 0.0, 0.0)  # a stay already outlasts its person by the release time
        if limits.max_stay_s is not None and overstayed:
            self._stay.finding = ("stay", stay_s, limits.max_stay_s)

        warn_from = min(limits.warn_people or math.inf, math.inf if room is None else max(room.people, 1))
        self._near.update(time, count >= warn_from, 0.0, zone.release_s)
        return ZoneStatus(
            count=count if seen else None,
            density=count / self.area_m2 if seen else None,
            state=self._state(time, covered) if seen else "unknown",
            covered=covered,
            limit=None if room is None else room.people,
            breaches=tuple(
                w.finding[0] for w in (self._too_many, self._lone, self._stay) if w.hold.active and w.finding
            ),
            seen_share=seen_share,
        )

    def _state(self, time: float, covered: bool) -> ZoneState:
        for hold in (self._too_many.hold, self._stay.hold):
            if hold.active and (covered or hold.lull_s(time) <= self.zone.release_s):
                return "over"  # too many in view is too many, whatever is out of view
        if not covered:
            return "unknown"
        if self._lone.hold.active:
            return "under"
        return "near" if self._near.active else "ok"

    def conditions(self) -> list[Condition]:
        """What is held after the last ``judge``."""
        return [
            Condition(watch.finding[0], self.zone.slug, *watch.finding[1:], watch.hold.since, self._centre)
            for watch in (self._too_many, self._lone, self._stay)
            if watch.hold.active and watch.finding and watch.hold.since is not None
        ]
