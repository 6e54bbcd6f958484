"""What may be said to a machine about a zone. Whatever is not shown to be safe is not safe."""

import threading
import time
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import shapely

from twin.alarms.models import Kind
from twin.alarms.witnesses import from_recording, witnesses
from twin.engine import Tick
from twin.equipment.signals import LAST_COUNT, NO_COUNT, ZONE_STATES
from twin.layout.models import Workshop
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from twin.snapshots import Snapshot

STALE_AFTER_S = 1.5

Doubt: TypeAlias = Literal["", "stopped", "gone", "unknown", "simulated", "recording", "unverified", "misses"]


class Sight(NamedTuple):
    plan: Plan
    snapshot: Snapshot
    beat: int
    at: float  # on the monotonic clock


_sights: dict[int, Sight] = {}
watchers: dict[threading.Event, int] = {}  # each is set at every tick of the workshop with this key


class Lookout:
    """Passes each tick on to the links at once."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._beat = workshop.pk, 0

    def tick(self, plan: Plan, tick: Tick) -> None:
        self._beat = self._beat % LAST_COUNT + 1
        _sights[self._workshop] = Sight(plan, tick.snapshot, self._beat, time.monotonic())
        for woken, workshop in list(watchers.items()):
            if workshop == self._workshop:
                woken.set()

    def close(self) -> None:
        _sights.pop(self._workshop, None)


def newest_sight(workshop: int) -> Sight | None:
    """None while the engine is stopped or stuck, however well the rest of the twin runs."""
    sight = _sights.get(workshop)
    return sight if sight and time.monotonic() - sight.at <= STALE_AFTER_S else None


@dataclass(frozen=True)
class Reading:
    doubt: Doubt
    state: str = "unknown"
    count: int | None = None

    @property
    def breached(self) -> bool:
        return self.state in ("over", "under")

    def values(self, beat: int) -> dict[str, int]:
        safe = not self.doubt and not self.breached
        return {
            "zone_safe": safe,
            "zone_empty": safe and self.count == 0,
            "zone_pulse": beat if safe else 0,
            "zone_amber": not self.breached and (not safe or self.state == "near"),
            "zone_red": self.breached,
            "zone_state": ZONE_STATES[self.state] if safe or self.breached else 0,
            "zone_count": NO_COUNT if self.doubt or self.count is None else self.count,
        }


class ZoneReader:
    def __init__(self) -> None:
        self._plan: Plan | None = None
        self._cameras: dict[str, list[Camera]] = {}

    def read(self, sight: Sight | None, slug: str) -> Reading:
        if sight is None:
            return Reading("stopped")
        if (zone := sight.snapshot["zones"].get(slug)) is None:
            return Reading("gone")
        cameras = self._witnesses(sight.plan, slug)
        missing = {
            alarm["subject"] for alarm in sight.snapshot.get("alarms", []) if alarm["kind"] == Kind.MISSES_PEOPLE
        }
        doubts: dict[Doubt, bool] = {
            "simulated": sight.plan.simulated,
            "recording": from_recording(sight.plan, cameras),
            "unknown": zone["state"] == "unknown" or not zone["covered"],
            "unverified": not zone.get("verified"),
            "misses": any(camera.slug in missing for camera in cameras),
        }
        state: str = zone["state"]
        if zone["breaches"] and state != "over":  # a breach is not over just because the zone can no longer be seen
            state = "under" if zone["breaches"] == [Kind.LONE_WORKING] else "over"
        return Reading(next((doubt for doubt, applies in doubts.items() if applies), ""), state, zone["count"])

    def _witnesses(self, plan: Plan, slug: str) -> list[Camera]:
        if plan is not self._plan:
            self._plan, self._cameras = plan, {}
        if slug not in self._cameras:
            zone = plan.zone(slug)
            self._cameras[slug] = witnesses(plan, shapely.Polygon(zone.polygon) if zone else None)
        return self._cameras[slug]
