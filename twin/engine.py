"""One workshop's engine: observations in, snapshots out. It serves the live twin and ``replay`` alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from twin.observations import Observation
from twin.plan.limits import Limits
from twin.plan.workshop import Plan
from twin.rules.findings import Judgement, ZoneStatus
from twin.rules.judge import Rules
from twin.snapshots import Person, Snapshot, ZoneSnapshot
from twin.tracking.coverage import Coverage
from twin.tracking.health import CameraHealth
from twin.tracking.masks import Mask
from twin.tracking.tracker import People, Tracker
from vision.arrays import Flags, Floats, Ints
from vision.errors import InputError


@dataclass(frozen=True, slots=True)
class Tick:
    time: float
    snapshot: Snapshot
    judgement: Judgement
    ids: Ints
    xy: Floats
    unseen_s: Floats  # for each person, the time since a camera last found them
    found_by: list[str]  # which camera that was
    walked: Flags  # and whether they were seen to walk, which furniture does not
    observations: Sequence[Observation]  # the evidence that came since the last step


class Engine:
    """It has no clock and no lock: time is passed in, and one thread makes all calls."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.coverage = Coverage(plan)
        self._health = {camera.slug: CameraHealth(camera) for camera in plan.cameras}
        self._tracker = Tracker(plan, self.coverage)
        self._rules = Rules(plan)
        self._heard: list[Observation] = []

    def replan(self, plan: Plan) -> None:
        """Go on with another plan, keeping the people, the holds and the health of the cameras that remain."""
        self.plan = plan
        self.coverage = Coverage(plan)
        self._health = {camera.slug: self._health.get(camera.slug) or CameraHealth(camera) for camera in plan.cameras}
        for camera in plan.cameras:
            self._health[camera.slug].camera = camera
        self._tracker.replan(plan, self.coverage)
        self._rules.replan(plan, self._shares(frozenset(self._health)))

    def mask(self, masks: Sequence[Mask]) -> None:
        """From now on these, and only these, are confirmed false detections."""
        self._tracker.mask(masks)

    def observe(self, observation: Observation, now: float) -> None:
        """Take in an observation that arrived at ``now``. It shows in the next step."""
        health = self._health.get(observation.camera)
        if health is None:
            raise InputError("The workshop has no camera %(camera)s.", camera=observation.camera)
        if health.hear(observation, now):
            self._tracker.observe(observation, min(observation.time, now))
            self._heard.append(observation)

    def step(self, now: float, limits: Mapping[str, Limits] | None = None) -> Tick:
        """The workshop at ``now``; ``limits`` replace those of the zones that they name."""
        working = frozenset(slug for slug, health in self._health.items() if health.status(now) == "ok")
        people = self._tracker.step(now, working)
        judgement = self._rules.judge(now, people.ids, people.xy, self._shares(working), limits)
        disagreeing = self._tracker.disagreeing()
        snapshot: Snapshot = {
            "time": now,
            "people": _people(people),
            "complete": self.coverage.floor_share(working) >= self.plan.covered_share,
            "zones": {slug: _zone(status) for slug, status in judgement.zones.items()},
            "cameras": {
                slug: health.snapshot(now, disagrees=slug in disagreeing) for slug, health in self._health.items()
            },
            "crowds": [
                {"x": round(crowd.x, 2), "y": round(crowd.y, 2), "radius_m": crowd.radius_m, "count": crowd.count}
                for crowd in judgement.crowds
            ],
        }
        heard, self._heard = self._heard, []
        return Tick(
            now, snapshot, judgement, people.ids, people.xy, people.unseen_s, people.found_by, people.walked, heard
        )

    def _shares(self, cameras: frozenset[str]) -> dict[str, float]:
        return {zone.slug: self.coverage.zone_share(zone.slug, cameras) for zone in self.plan.zones}


def _people(people: People) -> list[Person]:
    columns = np.hstack([people.xy, people.velocity]).round(2).T.tolist()
    return [
        {"id": number, "x": x, "y": y, "vx": vx, "vy": vy}
        for number, x, y, vx, vy in zip(people.ids.tolist(), *columns, strict=True)
    ]


def _zone(status: ZoneStatus) -> ZoneSnapshot:
    return {
        "count": status.count,
        "density": None if status.density is None else round(status.density, 3),
        "state": status.state,
        "covered": status.covered,
        "limit": status.limit,
        "breaches": list(status.breaches),
    }
