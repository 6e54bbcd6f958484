"""What one camera can see past the walls and machines."""

import math

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.arrays import Flags, Floats, Ints
from vision.camera import CameraModel

RAYS = 2048  # round the camera: 6 cm apart at 20 m
PERSON_M = 1.7
SMALLEST_PERSON = 0.025  # of the picture's longer side; anyone smaller is too far off to be found
MOUNT_M = 0.5
OUTLINE_CELLS = 240


class Sightlines:
    """For each direction round a camera, the obstacles that raise its horizon, from near to far."""

    def __init__(self, model: CameraModel, edges: Floats) -> None:
        self.model = model
        self.range_m = PERSON_M * float(model.focal_px.mean()) / (SMALLEST_PERSON * max(model.image_size))
        self._eye = model.position
        distance_m = _distances(edges, self._eye)
        if ((distance_m < MOUNT_M) & (edges[:, 4] > self._eye[2])).any():
            # Calibration can put a camera just inside the wall that it hangs on.
            self._eye = model.position + MOUNT_M * model.axes[2]
        rays, reach_m, heights_m = _hits(edges[distance_m < self.range_m], self._eye)
        near = reach_m < self.range_m
        # One sorted array serves all rays: each ray has its own stretch of keys, and its own band of angles.
        keys = np.concatenate([np.arange(RAYS), rays[near] + reach_m[near] / self.range_m])
        angles = np.concatenate([np.full(RAYS, -2.0), np.arctan2(heights_m[near] - self._eye[2], reach_m[near])])
        order = np.argsort(keys, kind="stable")
        keys, angles = keys[order], angles[order]
        banded = angles + 4 * np.floor(keys)
        raising = banded >= np.maximum.accumulate(banded)
        self._keys, self._horizons = keys[raising], angles[raising]

    def sees(self, xy: Floats, height_m: float) -> Flags:
        x, y = (xy - self._eye[:2]).T
        reach_m = np.hypot(x, y)
        seen: Flags = reach_m < self.range_m
        if seen.any():
            seen &= self.model.in_view(np.column_stack([xy, np.full(len(xy), height_m)]))
            x, y, reach_m = x[seen], y[seen], reach_m[seen]
            keys = np.rint(np.arctan2(y, x) * (RAYS / math.tau)) % RAYS + reach_m / self.range_m
            horizons = self._horizons[np.searchsorted(self._keys, keys, side="right") - 1]
            seen[seen] = np.arctan2(height_m - self._eye[2], reach_m) >= horizons
        return seen

    def outline(self, floor: BaseGeometry, height_m: float) -> BaseGeometry:
        """Where on the floor something at this height is seen, traced on a grid."""
        area = self._footprint(height_m).intersection(floor)
        if not area.area:
            return shapely.Polygon()
        left, bottom, right, top = area.bounds
        cell_m = math.sqrt((right - left) * (top - bottom)) / OUTLINE_CELLS
        xs, ys = np.arange(left + cell_m / 2, right, cell_m), np.arange(bottom + cell_m / 2, top, cell_m)
        grid = np.stack(np.meshgrid(xs, ys), axis=-1)
        seen = self.sees(grid.reshape(-1, 2), height_m).reshape(grid.shape[:2])
        if not seen.any():
            return shapely.Polygon()
        contours, family = cv2.findContours(seen.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        outer: list[BaseGeometry] = []
        holes: dict[int, list[Floats]] = {}
        rings = [grid[0, 0] + cell_m * np.asarray(contour, float)[:, 0] for contour in contours]
        parents = [(at, int(links[3])) for at, links in enumerate(family[0]) if len(rings[at]) >= 8]
        for at, parent in parents:
            holes.setdefault(parent, []).append(rings[at])
        for at, parent in parents:
            if parent < 0:
                traced = shapely.Polygon(rings[at], holes.get(at)).simplify(cell_m)
                outer.append(shapely.make_valid(traced).buffer(cell_m * 0.6, join_style="mitre", mitre_limit=2))
        return shapely.union_all(outer).intersection(floor).buffer(0)

    def _footprint(self, height_m: float) -> BaseGeometry:
        """A box on the floor that holds everything in view."""
        x, y, _ = self._eye
        in_range: BaseGeometry = shapely.box(x - self.range_m, y - self.range_m, x + self.range_m, y + self.range_m)
        steps = np.linspace(0, 1, 9)
        spots = self.model.to_floor(np.stack(np.meshgrid(steps, steps), axis=-1) * self.model.image_size, height_m)
        if np.isnan(spots).any():
            return in_range
        in_view: BaseGeometry = shapely.box(*(spots.min(axis=0) - 0.5), *(spots.max(axis=0) + 0.5))
        return in_range.intersection(in_view)


def _distances(edges: Floats, eye: Floats) -> Floats:
    start, span = edges[:, :2] - eye[:2], edges[:, 2:4] - edges[:, :2]
    along = np.clip(-np.einsum("ij,ij->i", start, span) / np.maximum(np.einsum("ij,ij->i", span, span), 1e-12), 0, 1)
    distances_m: Floats = np.hypot(*(start + span * along[:, None]).T)
    return distances_m


def _hits(edges: Floats, eye: Floats) -> tuple[Ints, Floats, Floats]:
    """Every crossing of a ray with an edge: the ray, the distance along it, and the edge's height."""
    start, end = edges[:, :2] - eye[:2], edges[:, 2:4] - eye[:2]
    cross = start[:, 0] * end[:, 1] - start[:, 1] * end[:, 0]
    first, last = (np.arctan2(y, x) * (RAYS / math.tau) for x, y in (start.T, end.T))
    first, last = np.ceil(np.where(cross > 0, first, last)), np.floor(np.where(cross > 0, last, first))
    counts = np.where(np.abs(cross) > 1e-9, (last - first + 1) % RAYS, 0).astype(int)
    edge = np.repeat(np.arange(len(edges)), counts)
    rays = (first.astype(int)[edge] + np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge]) % RAYS
    bearing, span = rays * (math.tau / RAYS), (end - start)[edge]
    with np.errstate(divide="ignore"):
        reach_m = np.abs(cross[edge] / (np.cos(bearing) * span[:, 1] - np.sin(bearing) * span[:, 0]))
    return rays, reach_m, edges[edge, 4]
