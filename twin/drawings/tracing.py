"""Turns a drawing's lines, in metres, into a floor, walls, machines and zones."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely.geometry.base import BaseGeometry

from twin.plan.shapes import MOST_CORNERS, Point, Polygon
from vision.arrays import Floats

DETAIL_M = 0.02
SHORTEST_WALL_M = 0.05
SMALLEST_M2 = 0.1
GAPS_M = (1.5, 5.0, 10.0)  # a door, a gate, an open bay
MOST_LINES_TO_FOLLOW = 5000


def wall_segments(paths: Sequence[Floats]) -> list[tuple[Point, Point]]:
    """Lines drawn twice count once, and pieces of one straight line are joined."""
    pieces = {tuple(sorted(pair)) for path in paths for pair in pairwise(_points(path)) if pair[0] != pair[1]}
    if not pieces:
        return []
    lines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(np.array(sorted(pieces)))))
    lines = shapely.simplify(lines[shapely.length(lines) >= SHORTEST_WALL_M], DETAIL_M)
    return [(a, b) for line in lines for a, b in pairwise(_points(shapely.get_coordinates(line))) if a != b]


def floor_outline(paths: Sequence[Floats]) -> Polygon | None:
    """The outside of the walls, across their openings; their convex hull where they do not enclose a building."""
    lines = _lines(paths)
    hull = _hull(lines)
    if hull.area < SMALLEST_M2:
        return None
    for gap_m in GAPS_M if len(lines) <= MOST_LINES_TO_FOLLOW else ():
        # Shrinking too far and growing back drops the walls that enclose nothing.
        inside = _filled(lines, gap_m / 2, shrink_m=gap_m / 2 + 0.5).buffer(0.5, join_style="mitre")
        if isinstance(inside, shapely.Polygon) and not inside.is_empty:
            near = inside.buffer(0.3)
            shapely.prepare(near)
            if shapely.length(lines[shapely.covers(near, lines)]).sum() >= 0.97 * shapely.length(lines).sum():
                return corners(inside.simplify(0.1))
    return corners(hull)


def footprints(paths: Sequence[Floats]) -> list[Polygon]:
    """One outline for each group of lines that touch, less those within another: a machine's inner details."""
    lines = _lines(paths)
    if not len(lines):
        return []
    first, second = shapely.STRtree(lines).query(lines, "dwithin", DETAIL_M)
    _, groups = connected_components(coo_array((np.ones(len(first)), (first, second))), directed=False)
    order = np.argsort(groups, kind="stable")
    shapes = []
    for group in np.split(lines[order], np.flatnonzero(np.diff(groups[order])) + 1):
        hull = _hull(group)
        if hull.area >= SMALLEST_M2:
            filled = _filled(group, DETAIL_M, DETAIL_M) if len(group) <= MOST_LINES_TO_FOLLOW else hull
            shapes.append(filled if isinstance(filled, shapely.Polygon) and filled.area > hull.area / 5 else hull)
    outlines = np.array(shapes, object)
    inner, outer = shapely.STRtree(outlines).query(outlines, "within")
    hidden = set(inner[inner != outer])
    return [outline for at, shape in enumerate(shapes) if at not in hidden and (outline := corners(shape))]


def closed_outlines(paths: Sequence[Floats]) -> list[Polygon]:
    """Closed polylines as they are, even where they overlap, and whatever loose lines enclose."""
    lines = _lines(paths)
    is_ring = shapely.is_ring(lines)
    shapes = [shapely.Polygon(line.coords) for line in lines[is_ring]]
    shapes += list(shapely.get_parts(shapely.polygonize([shapely.union_all(lines[~is_ring])])))
    outlines = (corners(shape.normalize()) for shape in shapes if shape.area >= SMALLEST_M2)
    return list(dict.fromkeys(outline for outline in outlines if outline))


def corners(shape: BaseGeometry) -> Polygon | None:
    """A shape's outside, to the millimetre and in few enough corners for a plan."""
    if not isinstance(shape, shapely.Polygon):
        return None
    outline, detail_m = shapely.Polygon(shape.exterior).simplify(DETAIL_M), DETAIL_M
    while shapely.get_num_coordinates(outline) > MOST_CORNERS:
        detail_m *= 2
        outline = outline.simplify(detail_m)
    points = tuple(_points(shapely.get_coordinates(outline)[:-1]))
    return points if shapely.Polygon(points).is_valid else None


def _filled(lines: np.ndarray, grow_m: float, shrink_m: float) -> BaseGeometry:
    grown = shapely.union_all(shapely.buffer(lines, grow_m, cap_style="square", join_style="mitre", mitre_limit=2))
    solid = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(grown))))
    return solid.buffer(-shrink_m, join_style="mitre")


def _hull(lines: np.ndarray) -> BaseGeometry:
    return shapely.MultiLineString(list(lines)).convex_hull


def _lines(paths: Sequence[Floats]) -> np.ndarray:
    return np.array([shapely.LineString(path.round(3)) for path in paths], object)


def _points(rows: Floats) -> list[Point]:
    return [(x, y) for x, y in rows.round(3).tolist()]
