"""One tick of the engine as one second of history."""

from collections.abc import Iterable

from twin.history.recording import DENSITY_STEP, NO_COUNT, SITE, STEP_M, Names, Recording
from twin.history.sightings import is_watched
from twin.rules.findings import Crossing, Stay
from twin.snapshots import Snapshot

ZONE_LOOK = ("state", "covered", "limit", "breaches", "operation", "operation_name", "verified")
CAMERA_LOOK = ("status", "disagrees")


def sample(snapshot: Snapshot, stays: Iterable[Stay] = (), crossings: Iterable[Crossing] = ()) -> Recording:
    names = Names()
    over = any(zone["state"] == "over" for zone in snapshot["zones"].values())
    site_look = names.look({"covered": snapshot["complete"], "state": "over" if over else "ok"})
    zones = [(0, names[SITE], len(snapshot["people"]) if is_watched(snapshot) else NO_COUNT, 0, site_look)]
    for slug, zone in snapshot["zones"].items():
        look = names.look({key: value for key, value in zone.items() if key in ZONE_LOOK})
        count = NO_COUNT if zone["count"] is None else zone["count"]
        zones.append((0, names[slug], count, round((zone["density"] or 0) / DENSITY_STEP), look))
    cameras = [
        (0, names[slug], names.look({key: value for key, value in camera.items() if key in CAMERA_LOOK}))
        for slug, camera in snapshot["cameras"].items()
    ]
    rows: dict[str, Iterable[tuple[int, ...]]] = {
        "zones": zones,
        "cameras": cameras,
        "people": ((0, each["id"], *_steps(each["x"], each["y"])) for each in snapshot["people"]),
        "crowds": ((0, each["count"], *_steps(each["x"], each["y"], each["radius_m"])) for each in snapshot["crowds"]),
        "stays": ((0, names[stay.zone], round(stay.seconds)) for stay in stays),
        "crossings": ((0, names[crossing.line], crossing.forward) for crossing in crossings),
    }
    return Recording.of_rows(names, {table: list(some) for table, some in rows.items()})


def _steps(*metres: float) -> list[int]:
    return [round(value / STEP_M) for value in metres]
