"""What was last counted in each area, for when its cameras fail."""

from collections import defaultdict, deque
from collections.abc import Mapping
from typing import NamedTuple

import shapely
from typing_extensions import TypedDict

from twin.plan.workshop import Plan
from twin.snapshots import Snapshot

ELSEWHERE = ""  # the floor outside every zone; no slug is empty
LEAST_ELSEWHERE_M2 = 1.0
# A camera's failure takes a few seconds to notice, in which its people may already fade: the count that is
# remembered is the highest of so many seconds.
DOUBT_S = 5
SHARE_SLACK = 0.005


class Sighting(TypedDict):
    count: int
    time: float
    covered: bool  # otherwise the count is a lower bound


class Memory(TypedDict):
    best: Sighting  # the last with as good a view as the cameras give
    best_share: float
    latest: Sighting  # the last with any view


class Count(NamedTuple):
    people: int | None
    covered: bool


class Areas:
    """The zones of a plan, and the rest of its floor."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._zones = shapely.union_all([shapely.make_valid(shapely.Polygon(zone.polygon)) for zone in plan.zones])
        shapely.prepare(self._zones)
        rest = shapely.make_valid(shapely.Polygon(plan.floor)).difference(self._zones)
        self.slugs = [zone.slug for zone in plan.zones] + [ELSEWHERE] * (rest.area >= LEAST_ELSEWHERE_M2)

    def count(self, snapshot: Snapshot) -> dict[str, Count]:
        counts = {slug: Count(zone["count"], zone["covered"]) for slug, zone in snapshot["zones"].items()}
        x, y = [person["x"] for person in snapshot["people"]], [person["y"] for person in snapshot["people"]]
        outside = len(x) - int(shapely.intersects_xy(self._zones, x, y).sum())
        counts[ELSEWHERE] = Count(outside if is_watched(snapshot) else None, snapshot["complete"])
        return {slug: counts.get(slug, Count(None, False)) for slug in self.slugs}


def working_share(snapshot: Snapshot) -> float:
    counting = [camera for camera in snapshot["cameras"].values() if camera.get("counts_people", True)]
    statuses = [camera["status"] for camera in counting if camera["status"] != "uncalibrated"]
    return statuses.count("ok") / max(len(statuses), 1)


def is_watched(snapshot: Snapshot) -> bool:
    return snapshot["complete"] or working_share(snapshot) > 0


class Sightings:
    def __init__(self, memories: Mapping[str, Memory]) -> None:
        self.memories = dict(memories)
        self._recent: dict[str, deque[Sighting]] = defaultdict(deque)

    def update(self, areas: Areas, snapshot: Snapshot, seen_shares: Mapping[str, float]) -> None:
        """Replaces ``memories`` whole, so that another thread can store them meanwhile."""
        time, working, memories = snapshot["time"], working_share(snapshot), {}
        for slug, (people, covered) in areas.count(snapshot).items():
            old = self.memories.get(slug)
            if people is not None:
                latest = self._highest(slug, Sighting(count=people, time=time, covered=covered))
                share = 1.0 if covered else seen_shares.get(slug, working)
                if old is None or working == 1 or share >= old["best_share"] - SHARE_SLACK:
                    memories[slug] = Memory(best=latest, best_share=share, latest=latest)
                else:
                    memories[slug] = Memory(best=old["best"], best_share=old["best_share"], latest=latest)
            elif old:
                memories[slug] = old
        self.memories = memories

    def _highest(self, slug: str, sighting: Sighting) -> Sighting:
        recent = self._recent[slug]
        recent.append(sighting)
        while abs(sighting["time"] - recent[0]["time"]) > DOUBT_S:
            recent.popleft()
        return max(reversed(recent), key=lambda each: each["count"])


def worth_telling(memory: Memory | None, now: Count, time: float) -> list[Sighting]:
    """The earlier counts that add to what can be seen of an area now, oldest first."""
    if memory is None or now.covered:
        return []
    best, latest = memory["best"], memory["latest"]
    if now.people is None:
        return (
            [best] if latest["time"] <= best["time"] + DOUBT_S and latest["count"] <= best["count"] else [best, latest]
        )
    return [best] if best["covered"] or time - best["time"] > 3 * DOUBT_S else []
