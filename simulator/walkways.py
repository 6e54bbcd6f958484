"""Where people can walk, as a grid, and the ways that they take."""

import math
import zlib
from functools import lru_cache

import cv2
import numpy as np
import shapely
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from twin.plan.workshop import Plan
from twin.tracking.obstacles import standing_walls
from vision.arrays import Flags, Floats, Ints
from vision.errors import InputError

CELL_M = 0.2
MOST_CELLS = 400_000  # a floor over 16,000 m² gets larger cells
BODY_M = 0.3  # the least room between a person's centre and anything solid
# The longest way that anyone takes, in metres weighted by how unwelcome the ground is. Searching costs its square.
REACH, REACH_IN_A_PLANT = 130.0, 40.0
PLANT_M2 = 3000
ROUTES_KEPT = 5000
BORDER_M = 0.5
NO_ZONE = -1
STAY = 4  # the middle one of the nine moves from a cell


class Walkways:
    """Cells go by their flat index. Only the largest connected part of the floor is used."""

    def __init__(self, plan: Plan) -> None:
        floor = np.array(plan.floor)
        self.cell_m = max(CELL_M, math.sqrt(np.ptp(floor, axis=0).prod() / MOST_CELLS))
        self._origin = floor.min(axis=0) - self.cell_m
        self._columns, rows = (np.ceil(np.ptp(floor, axis=0) / self.cell_m) + 3).astype(int).tolist()
        self._shape = (rows, self._columns)
        machines = np.zeros(self._shape, np.uint8)
        for machine in plan.machines:
            cv2.fillPoly(machines, [self._grid(np.array(machine.polygon))], 1)
        free = cv2.fillPoly(np.zeros(self._shape, np.uint8), [self._grid(floor)], 1) & ~machines
        for *ends, _, thickness_m in standing_walls(plan.walls, plan.doors):
            line = self._grid(np.reshape(ends, (2, 2)))
            cv2.polylines(free, [line], False, 0, max(1, int(thickness_m / self.cell_m)))
        room_m = (np.asarray(ndimage.distance_transform_edt(free)) - 0.5) * self.cell_m
        parts, _ = ndimage.label(room_m >= min(BODY_M, self.cell_m * 1.5) - 1e-6)
        if not parts.any():
            raise InputError("The floor of %(workshop)s has no room to walk.", workshop=plan.name)
        self.open: Flags = (parts == np.bincount(parts[parts > 0]).argmax()).ravel()
        self.room_m: Floats = room_m.ravel()
        self.to_machine_m: Floats = np.full(free.size, np.inf)
        self.facing_rad: Floats = np.zeros(free.size)  # towards the nearest machine
        if machines.any():
            nearest = np.asarray(
                ndimage.distance_transform_edt(machines == 0, return_distances=False, return_indices=True)
            )
            down, across = (nearest - np.indices(self._shape)).reshape(2, -1)
            self.to_machine_m, self.facing_rad = np.hypot(down, across) * self.cell_m, np.arctan2(down, across)
        self.zone: Ints = np.full(free.size, NO_ZONE)  # the smallest that is within a step of each cell
        cost = 1 + 2.5 * np.clip(1.3 - self.room_m, 0, None)
        shapes = [shapely.Polygon(zone.polygon).buffer(BORDER_M) for zone in plan.zones]
        borders = [self._grid(np.array(zone.polygon)) for zone in plan.zones]
        band = cv2.polylines(np.zeros_like(free), borders, True, 1, math.ceil(2 * BORDER_M / self.cell_m))
        self.on_border: Flags = band.ravel() > 0
        for index in sorted(range(len(shapes)), key=lambda index: -shapes[index].area):
            inside = cv2.fillPoly(np.zeros_like(free), [self._grid(shapely.get_coordinates(shapes[index]))], 1)
            self.zone[inside.ravel() > 0] = index
            cost[inside.ravel() > 0] *= 8 if plan.zones[index].no_entry else 2
        self._moves = [row * self._columns + column for row in (-1, 0, 1) for column in (-1, 0, 1)]
        self._reach = REACH if self.open.sum() * self.cell_m**2 < PLANT_M2 else REACH_IN_A_PLANT
        self._graph = self._link(cost)
        self._tree = lru_cache(maxsize=ROUTES_KEPT)(self._grow)

    def cells(self, xy: Floats) -> Ints:
        column, row = np.moveaxis(self._grid(xy), -1, 0)
        cells: Ints = np.ravel_multi_index((row, column), self._shape, mode="clip")
        return cells

    def xy(self, cells: Ints) -> Floats:
        spots: Floats = np.stack([cells % self._columns, cells // self._columns], axis=-1) * self.cell_m + self._origin
        return spots

    def reaches(self, start: int, ends: Ints) -> Flags:
        reached: Flags = np.frombuffer(zlib.decompress(self._tree(start)), np.uint8)[ends] != STAY
        return reached

    def route(self, start: int, end: int) -> Floats:
        """A smooth way to a cell that ``start`` reaches. Routes from the same start share their search."""
        back, cells = zlib.decompress(self._tree(start)), [end]
        while (move := back[cells[-1]]) != STAY:
            cells.append(cells[-1] + self._moves[move])
        path = self.xy(np.array(cells[::-1]))
        rounding = (ndimage.uniform_filter1d(path, 9, axis=0, mode="nearest") - path)[1:-1]
        spare_m = np.maximum(self.room_m[cells[-2:0:-1]] - BODY_M, 0)
        path[1:-1] += rounding * np.minimum(1, spare_m / np.maximum(np.hypot(*rounding.T), 1e-9))[:, None]
        return np.concatenate([path[:-1:2], path[-1:]])

    def spread(self, candidates: Ints, spacing_m: float) -> Ints:
        """Each candidate in turn, unless an earlier one is too near."""
        steps = np.arange(-spacing_m, spacing_m, self.cell_m / 2)
        around = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        around = around[np.hypot(*around.T) < spacing_m - self.cell_m / 2]
        taken = np.zeros(len(self.open), bool)
        chosen = []
        for cell in candidates.tolist():
            if not taken[cell]:
                chosen.append(cell)
                taken[cell] = taken[self.cells(self.xy(np.array(cell)) + around)] = True
        return np.array(chosen, int)

    def _grid(self, xy: Floats) -> Ints:
        steps: Ints = np.rint((xy - self._origin) / self.cell_m).astype(np.int32)
        return steps

    def _link(self, cost: Floats) -> "sparse.csr_array[np.float64]":
        cells = np.flatnonzero(self.open)
        rows, columns = np.delete(np.indices((3, 3)).reshape(2, -1) - 1, STAY, axis=1)
        neighbours = cells[:, None] + rows * self._columns + columns
        weights = (cost[cells, None] + cost[neighbours]) * np.hypot(rows, columns) * (self.cell_m / 2)
        at, step = np.nonzero(self.open[neighbours])
        ends = (cells[at].astype(np.int32), neighbours[at, step].astype(np.int32))
        return sparse.csr_array((weights[at, step], ends), shape=(len(cost), len(cost)))

    def _grow(self, start: int) -> bytes:
        """For each cell, the move towards ``start``. Deflated, since every worker has such a map."""
        before = dijkstra(self._graph, indices=[start], return_predecessors=True, limit=self._reach)[1][0]
        reached, back = np.flatnonzero(before >= 0), np.full(len(before), STAY, np.uint8)
        back[reached] = np.searchsorted(self._moves, before[reached] - reached)
        return zlib.compress(back.tobytes(), 1)


@lru_cache(maxsize=2)
def _walkways(geometry: Plan) -> Walkways:
    return Walkways(geometry)


def walkways(plan: Plan) -> Walkways:
    """Shared between the worlds of one plan, with the routes found so far."""
    return _walkways(plan.model_copy(update={"shifts": (), "cameras": ()}))
