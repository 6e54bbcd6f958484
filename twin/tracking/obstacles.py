"""What stands on a floor: it hides people, and nobody walks through it."""

from collections.abc import Sequence

import numpy as np
import shapely

from twin.plan.shapes import Door, Machine, Wall
from vision.arrays import Flags, Floats

DOOR_REACH_M = 0.35  # to either side, since a drawing gives a wall as its two faces
SHORTEST_M = 1e-3


def standing_walls(walls: Sequence[Wall], doors: Sequence[Door]) -> Floats:
    """The walls less their door openings, as rows of x1, y1, x2, y2, height and thickness."""
    rows = np.array([(*wall.start, *wall.end, wall.height_m, wall.thickness_m) for wall in walls]).reshape(-1, 6)
    for door in doors:
        rows = _opened(rows, np.array(door.start), np.array(door.end))
    standing: Floats = rows[np.hypot(*(rows[:, 2:4] - rows[:, :2]).T) > SHORTEST_M]
    return standing


def _opened(rows: Floats, start: Floats, end: Floats) -> Floats:
    """Cut a door's width out of the walls that run along it; those that meet it at an angle stay whole."""
    width_m = float(np.hypot(*(end - start)))
    if width_m < SHORTEST_M:
        return rows
    x, y = (end - start) / width_m
    turn = np.array([[x, -y], [y, x]])
    (along_1, across_1), (along_2, across_2) = ((rows[:, :2] - start) @ turn).T, ((rows[:, 2:4] - start) @ turn).T
    run, rise = along_2 - along_1, across_2 - across_1
    with np.errstate(divide="ignore", invalid="ignore"):
        first, last = np.sort(np.clip([-along_1 / run, (width_m - along_1) / run], 0, 1), axis=0)
    near = np.abs(across_1 + rise * (first + last) / 2) <= DOOR_REACH_M + rows[:, 5] / 2
    cut = (np.abs(rise) < np.abs(run) / 2) & (last > first) & near
    before, after = rows[cut], rows[cut]
    span = before[:, 2:4] - before[:, :2]
    before[:, 2:4] = before[:, :2] + span * first[cut, None]
    after[:, :2] += span * last[cut, None]
    return np.concatenate([rows[~cut], before, after])


class Obstacles:
    def __init__(self, walls: Sequence[Wall], doors: Sequence[Door], machines: Sequence[Machine]) -> None:
        standing = standing_walls(walls, doors)
        sides = [
            (*corner, *machine.polygon[at - 1], machine.height_m)
            for machine in machines
            for at, corner in enumerate(machine.polygon)
        ]
        self.edges: Floats = np.concatenate([standing[:, :5], np.reshape(sides, (-1, 5))])  # x1, y1, x2, y2, height
        lines = shapely.linestrings(standing[:, :4].reshape(-1, 2, 2))
        self._solids = np.concatenate(
            [
                shapely.buffer(lines, standing[:, 5] / 2, cap_style="flat"),
                np.array([shapely.Polygon(machine.polygon) for machine in machines], object),
            ]
        )
        self._index = shapely.STRtree(self._solids)

    def walkable(self, xy: Floats) -> Flags:
        points, solids = self._index.query(shapely.points(xy))
        free = np.ones(len(xy), bool)
        free[points[shapely.intersects_xy(self._solids[solids], *xy[points].T)]] = False
        return free
