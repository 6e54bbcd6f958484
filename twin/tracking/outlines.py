"""Where each camera hangs and what it sees, in the form that browsers draw."""

from functools import lru_cache
from typing import TypeAlias, TypedDict

import shapely
from shapely.geometry.base import BaseGeometry

from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from vision.camera import CameraModel

Ring: TypeAlias = list[list[float]]


class CameraView(TypedDict):
    position: list[float]
    forward: list[float]  # the optical axis, one metre long
    outline: Ring  # round all that it sees
    areas: list[list[Ring]]  # exactly what it sees: polygons, each an outer ring and then its holes


def camera_views(plan: Plan) -> dict[str, CameraView]:
    """The calibrated cameras' views, by slug."""
    coverage = Coverage(plan)
    return {
        camera.slug: _view(model, coverage.outline(camera.slug)) for camera in plan.cameras if (model := camera.model())
    }


def polygon_rings(shape: BaseGeometry) -> list[list[Ring]]:
    """Each polygon of a shape as its outer ring and then its holes, to the centimetre and left open."""
    polygons = [part for part in shapely.get_parts(shape) if part.area]
    return [
        [shapely.get_coordinates(ring)[:-1].round(2).tolist() for ring in shapely.get_rings(polygon)]
        for polygon in polygons
    ]


@lru_cache(maxsize=2048)
def _view(model: CameraModel, seen: BaseGeometry) -> CameraView:
    whole = polygon_rings(seen if isinstance(seen, shapely.Polygon) else seen.convex_hull)
    return {
        "position": model.position.round(3).tolist(),
        "forward": model.axes[2].round(4).tolist(),
        "outline": whole[0][0] if whole else [],
        "areas": polygon_rings(seen),
    }
