"""The parts of a plan that a drawing's chosen layers give."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from twin.drawings.layers import Layer, LayerRole
from twin.drawings.pictures import draw_lines
from twin.drawings.tracing import closed_outlines, floor_outline, footprints, wall_segments
from twin.plan.shapes import MOST_MACHINES, MOST_WALLS, Point, Polygon, Wall
from twin.plan.workshop import WIDEST_FLOOR_M
from vision.arrays import Floats
from vision.errors import InputError

FACE_THICKNESS_M = 0.1  # a drawing shows a wall as its two faces, and each becomes a thin wall
NARROWEST_FLOOR_M = 1.0
PICTURE_MARGIN = 0.15


class Underlay(NamedTuple):
    png: bytes
    top_left: Point
    size_m: tuple[float, float]


@dataclass(frozen=True)
class Converted:
    floor: Polygon
    walls: list[Wall]
    machines: list[Polygon]
    zones: list[Polygon]
    picture: Underlay | None


def convert(layers: list[Layer], metres_per_unit: float, wall_height_m: float) -> Converted:
    def paths(*roles: LayerRole) -> list[Floats]:
        return [path * metres_per_unit for layer in layers if layer.role in roles for path in layer.paths]

    solid = paths("walls", "machines", "zones") or paths("picture")
    if not solid:
        raise InputError("Choose at least one layer to use.")
    low, high = _bounds(solid)
    if not NARROWEST_FLOOR_M <= (size_m := float((high - low).max())) <= WIDEST_FLOOR_M:
        raise InputError(
            "These layers would be %(size)s m across. Check the units, and leave out layers with stray marks.",
            size=f"{size_m:.6g}",
        )
    # Coordinates are kept, so that a revised drawing lands on the old one; a surveyor's lose their whole kilometres.
    origin = np.where(np.abs(low) > WIDEST_FLOOR_M, np.floor(low / 1000) * 1000, 0)
    walls, machines, zones, picture = (
        [path - origin for path in paths(role)] for role in ("walls", "machines", "zones", "picture")
    )
    low, high = low - origin, high - origin
    segments, outlines = wall_segments(walls), footprints(machines)
    if len(segments) > MOST_WALLS or len(outlines) > MOST_MACHINES:
        raise InputError(
            "These layers give %(walls)s walls and %(machines)s machines, which is too many. Use some as a picture.",
            walls=len(segments),
            machines=len(outlines),
        )
    (left, bottom), (right, top) = low.round(3).tolist(), high.round(3).tolist()
    outline = floor_outline([np.array(segment) for segment in segments] + machines + zones) if segments else None
    return Converted(
        floor=outline or ((left, bottom), (right, bottom), (right, top), (left, top)),
        walls=[Wall(start=a, end=b, height_m=wall_height_m, thickness_m=FACE_THICKNESS_M) for a, b in segments],
        machines=outlines,
        zones=closed_outlines(zones),
        picture=_underlay(picture, low, high) if picture else None,
    )


def _underlay(paths: list[Floats], low: Floats, high: Floats) -> Underlay | None:
    """Only what lies on or near the floor, so that a title block far away does not take the picture's pixels."""
    margin, (own_low, own_high) = (high - low).max() * PICTURE_MARGIN, _bounds(paths)
    low, high = np.maximum(low - margin, own_low - 0.1), np.minimum(high + margin, own_high + 0.1)
    if (high <= low).any():
        return None
    width_m, depth_m = (high - low).tolist()
    return Underlay(draw_lines(paths, low, high), (float(low[0]), float(high[1])), (width_m, depth_m))


def _bounds(paths: list[Floats]) -> tuple[Floats, Floats]:
    points = np.concatenate(paths)
    return points.min(axis=0), points.max(axis=0)
