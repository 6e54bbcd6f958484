"""Each workshop's newest snapshot. It is kept for seconds only, so that no count outlives the engine that made it."""

import json
import time
from dataclasses import dataclass
from functools import cached_property

from twin.layout.models import Workshop
from twin.live.sharing import Newest
from twin.snapshots import Snapshot, ZoneSnapshot

STALE_AFTER_S = 3.0


@dataclass
class Published:
    text: str  # its JSON, encoded once for all readers

    @cached_property
    def snapshot(self) -> Snapshot:
        snapshot: Snapshot = json.loads(self.text)
        return snapshot


_newest = Newest("snapshot", Published)


def keep_snapshot(workshop: str, snapshot: Snapshot) -> str:
    published = Published(json.dumps(snapshot, separators=(",", ":"), allow_nan=False))
    published.snapshot = snapshot  # readers in this process need not decode it
    _newest.put(workshop, published, STALE_AFTER_S)
    return published.text


def forget_snapshot(workshop: str) -> None:
    _newest.drop([workshop])


def fresh(workshop: str) -> Published | None:
    """None while the engine of the workshop with this slug is stopped, stuck or still starting."""
    return _newest.get(workshop)


def current_snapshot(workshop: Workshop) -> Snapshot:
    """The newest snapshot, which must not be changed; without a fresh one, everything is unknown."""
    if newest := fresh(workshop.slug):
        return newest.snapshot
    plan = workshop.plan
    unknown = ZoneSnapshot(count=None, density=None, state="unknown", covered=False, limit=None, breaches=[])
    return {
        "time": time.time(),
        "people": [],
        "complete": False,
        "zones": {zone.slug: {**unknown, "limit": zone.max_people} for zone in plan.zones},
        "cameras": {
            camera.slug: {"status": "offline", "disagrees": False, "fps": 0.0, "dropped": 0} for camera in plan.cameras
        },
        "crowds": [],
        "plan_version": workshop.version,
    }
