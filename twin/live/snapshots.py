"""Each workshop's newest snapshot. Kept in memory only, so that no count can outlive the engine that made it."""

import json
import time
from typing import NamedTuple

from twin.layout.models import Workshop
from twin.snapshots import Snapshot, ZoneSnapshot

STALE_AFTER_S = 3.0


class Published(NamedTuple):
    snapshot: Snapshot
    text: str  # its JSON, encoded once for all readers
    at: float  # on the monotonic clock


_newest: dict[str, Published] = {}


def keep_snapshot(workshop: str, snapshot: Snapshot) -> str:
    text = json.dumps(snapshot, separators=(",", ":"), allow_nan=False)
    _newest[workshop] = Published(snapshot, text, time.monotonic())
    return text


def forget_snapshot(workshop: str) -> None:
    _newest.pop(workshop, None)


def fresh(workshop: str) -> Published | None:
    """None while the engine of the workshop with this slug is stopped, stuck or still starting."""
    newest = _newest.get(workshop)
    return newest if newest and time.monotonic() - newest.at <= STALE_AFTER_S else None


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
