"""The spots where people stand, and who works at which."""

from dataclasses import dataclass

import numpy as np
import shapely

from simulator.walkways import NO_ZONE, Walkways
from twin.plan.workshop import Plan
from twin.rules.zones import capacity
from vision.arrays import Flags, Floats, Ints
from vision.errors import InputError

SPACINGS_M = (1.5, 1.0, 0.6)  # closer only when the floor is too small for everyone
AT_MACHINE_M = 0.75
UNLIMITED = 10**6


@dataclass(frozen=True)
class Places:
    """Workstations first, then spots at machines, then the open floor. The first ``workers`` are their posts."""

    cells: Ints
    zone: Ints
    facing_rad: Floats
    at_machine: Flags


def zone_capacities(plan: Plan) -> Ints:
    """The most people for each zone, and last for ``NO_ZONE``."""
    rooms = [capacity(zone, shapely.Polygon(zone.polygon).area) for zone in plan.zones]
    return np.array([*(room.people if room else UNLIMITED for room in rooms), UNLIMITED])


def choose_places(plan: Plan, ways: Walkways, workers: int) -> Places:
    """The same for every seed, so that crews of any size share their posts, and their routes."""
    rng = np.random.default_rng(0)
    cells = rng.permutation(np.flatnonzero(ways.open))
    stations = ways.cells(np.array([station.position for station in plan.workstations]).reshape(-1, 2))
    near = np.abs(ways.to_machine_m[cells] - 0.65) < max(0.1, ways.cell_m / 2)
    square_on = np.abs(np.sin(2 * ways.facing_rad[cells])) < 0.3
    roomy = (ways.room_m[cells] > 0.5) & ~ways.on_border[cells]
    short = 20 * workers if roomy.sum() * ways.cell_m**2 < 2 * workers else 0
    candidates = np.concatenate(
        [stations[ways.open[stations]], cells[near & square_on & roomy], cells[roomy], cells[~roomy][:short]]
    )
    for spacing_m in SPACINGS_M:
        chosen = ways.spread(candidates, spacing_m)
        if len(chosen) >= 1.3 * workers:
            break
    if len(chosen) < workers:
        raise InputError("The floor has room for %(most)s workers, not %(workers)s.", most=len(chosen), workers=workers)
    posts = _posts(plan, ways.zone[chosen], workers)
    rest = np.delete(chosen, posts)  # with too few posts zones overfill, and forbidden ones last
    chosen = np.concatenate(
        [chosen[posts], rest[np.argsort(zone_capacities(plan)[ways.zone[rest]] == 0, kind="stable")]]
    )
    at_machine = ways.to_machine_m[chosen] <= AT_MACHINE_M + ways.cell_m
    facing_rad = np.where(at_machine, ways.facing_rad[chosen], rng.uniform(-np.pi, np.pi, len(chosen)))
    return Places(chosen, ways.zone[chosen], facing_rad, at_machine)


def _posts(plan: Plan, zones: Ints, workers: int) -> Ints:
    """Zones are staffed to about half their limit; nobody is posted alone where that is forbidden."""
    quota = zone_capacities(plan) * 0.55 // 1
    for index, zone in enumerate(plan.zones):
        if zone.max_stay_s is not None:
            quota[index] = 0
        elif zone.no_lone_working:
            quota[index] = 2 if zone_capacities(plan)[index] >= 2 and (zones == index).sum() >= 2 else 0
    posts: list[int] = []
    for place, index in enumerate(zones.tolist()):
        paired = index != NO_ZONE and plan.zones[index].no_lone_working
        group = np.flatnonzero(zones == index)[:2].tolist() if paired else [place]
        if quota[index] >= len(group) and len(posts) + len(group) <= workers:
            quota[index] -= len(group)
            posts += group
    return np.array(posts, int)
