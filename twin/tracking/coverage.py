"""Which cameras see people's heads where, given the walls and machines. Cameras and zones go by their slugs."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from twin.plan.shapes import Polygon
from twin.plan.workshop import Plan
from twin.tracking.obstacles import Obstacles
from twin.tracking.sightlines import Sightlines
from vision.arrays import Flags, Floats
from vision.camera import CameraModel

HEAD = 1.6  # metres
ZONE_SPOTS = 1500
FLOOR_SPOTS = 6000
EVEN_STEPS = (0.7548776662, 0.5698402910)  # multiples of these fill a square evenly


class Coverage:
    """Cheap to make: each part is worked out when first asked for, and shared by all plans with its geometry."""

    def __init__(self, plan: Plan) -> None:
        self._floor = plan.floor
        self._obstacles = _obstacles(plan.walls, plan.doors, plan.machines)
        self._models = {camera.slug: model for camera in plan.cameras if (model := camera.model())}
        self._polygons = {zone.slug: zone.polygon for zone in plan.zones}
        self._share = lru_cache(maxsize=8192)(self._measure)

    def sees(self, camera: str, xy: ArrayLike, height_m: float = HEAD) -> Flags:
        """Whether the camera sees this height above each spot. An uncalibrated camera sees nothing."""
        spots = np.asarray(xy, float).reshape(-1, 2)
        if camera not in self._models:
            return np.zeros(len(spots), bool)
        return _sightlines(self._models[camera], self._obstacles).sees(spots, height_m)

    def zone_share(self, zone: str, cameras: frozenset[str]) -> float:
        """How much of the zone's walkable area these cameras see between them, from 0 to 1."""
        return self._share(zone, cameras)

    def floor_share(self, cameras: frozenset[str]) -> float:
        return self._share(None, cameras)

    def watchers(self, zone: str) -> frozenset[str]:
        """The cameras that see any of the zone."""
        area = self._area(zone)
        return frozenset(camera for camera, seen in self._seen(area, self._models) if seen.any())

    def walkable_spots(self, zone: str) -> Floats:
        """Spots spread evenly over the zone's walkable area; any first part of them is spread evenly too."""
        return self._area(zone).spots

    def outline(self, camera: str) -> BaseGeometry:
        """Where on the floor the camera sees heads: a polygon, perhaps with holes, several, or an empty one."""
        if camera not in self._models:
            return shapely.Polygon()
        return _outline(_sightlines(self._models[camera], self._obstacles), self._floor)

    def _area(self, zone: str | None) -> "_Area":
        if zone is None:
            return _area(self._floor, self._floor, self._obstacles, FLOOR_SPOTS)
        return _area(self._polygons[zone], self._floor, self._obstacles, ZONE_SPOTS)

    def _seen(self, area: "_Area", cameras: Iterable[str]) -> list[tuple[str, Flags]]:
        return [(camera, area.seen_by(self._models[camera])) for camera in cameras if camera in self._models]

    def _measure(self, zone: str | None, cameras: frozenset[str]) -> float:
        masks = [seen for _, seen in self._seen(self._area(zone), cameras)]
        return float(np.any(masks, axis=0).mean()) if masks else 0.0


class _Area:
    def __init__(self, polygon: Polygon, floor: Polygon, obstacles: Obstacles, count: int) -> None:
        shape = _shape(polygon)
        on_floor = shape.intersection(_shape(floor)).buffer(0)
        spots = _spread(on_floor if on_floor.area else shape, count) if shape.area else np.array(polygon, float)
        walkable = obstacles.walkable(spots)
        self.spots: Floats = spots[walkable] if walkable.any() else spots  # a zone may be drawn on a machine itself
        self._centre = self.spots.mean(axis=0)
        self._radius_m = float(np.hypot(*(self.spots - self._centre).T).max())
        self._unseen = np.zeros(len(self.spots), bool)
        self._obstacles = obstacles
        self.seen_by = lru_cache(maxsize=1024)(self._look)

    def _look(self, model: CameraModel) -> Flags:
        sightlines = _sightlines(model, self._obstacles)
        if np.hypot(*(self._centre - model.position[:2])) > sightlines.range_m + self._radius_m + 1:
            return self._unseen
        seen = sightlines.sees(self.spots, HEAD)
        return seen if seen.any() else self._unseen


def _shape(polygon: Polygon) -> BaseGeometry:
    return shapely.make_valid(shapely.Polygon(polygon), method="structure", keep_collapsed=False)


def _spread(shape: BaseGeometry, count: int) -> Floats:
    """Unlike a grid's, these spots are fair to narrow shapes, and their number does not depend on the size."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(shape))
    areas = shapely.area(triangles)
    shares = np.cumsum(areas) / areas.sum()
    pick, across = ((np.arange(count)[:, None] * EVEN_STEPS + 0.5) % 1).T
    chosen = np.minimum(np.searchsorted(shares, pick), len(shares) - 1)
    depth = np.sqrt(np.clip((shares[chosen] - pick) * areas.sum() / areas[chosen], 0, 1))[:, None]
    a, b, c, _ = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[chosen].transpose(1, 0, 2)
    spots: Floats = a + depth * (b - a + across[:, None] * (c - b))
    return spots


_obstacles = lru_cache(maxsize=32)(Obstacles)
_area = lru_cache(maxsize=2048)(_Area)


@lru_cache(maxsize=2048)
def _sightlines(model: CameraModel, obstacles: Obstacles) -> Sightlines:
    return Sightlines(model, obstacles.edges)


@lru_cache(maxsize=2048)
def _outline(sightlines: Sightlines, floor: Polygon) -> BaseGeometry:
    return sightlines.outline(_shape(floor), HEAD)
