"""The plan drawn into a camera's picture, by which anyone can see whether a calibration is right."""

from collections.abc import Sequence

import numpy as np
import shapely
from pydantic import BaseModel
from shapely.geometry.base import BaseGeometry

from twin.plan.workshop import Plan
from twin.tracking.outlines import Ring, polygon_rings
from twin.tracking.sightlines import Sightlines
from vision.camera import CameraModel

GRID_STEPS_M = (1, 2, 5, 10, 50)
MOST_GRID_LINES = 60  # each way
SAMPLES = 8  # to a grid step: a lens bends straight lines


class Overlay(BaseModel):
    grid_step_m: int
    grid: list[Ring]  # lines in the picture, in pixels
    zones: list[Ring]
    fixtures: list[Ring]  # where walls and machines meet the floor
    floor_in_view: list[list[Ring]]  # on the plan, in metres
    position: list[float]


def overlay(plan: Plan, model: CameraModel) -> Overlay:
    in_view = Sightlines(model, np.empty((0, 5))).outline(shapely.Polygon(plan.floor), 0.0)
    left, bottom, right, top = np.nan_to_num(in_view.bounds)
    span_m = max(right - left, top - bottom)
    step_m = next((step for step in GRID_STEPS_M if span_m / step <= MOST_GRID_LINES), GRID_STEPS_M[-1])
    xs, ys = (np.arange(np.ceil(low / step_m) * step_m, high, step_m) for low, high in ((left, right), (bottom, top)))
    grid = [*([(x, bottom), (x, top)] for x in xs), *([(left, y), (right, y)] for y in ys)]
    fixtures: list[BaseGeometry] = [shapely.LinearRing(machine.polygon) for machine in plan.machines]
    walls = np.reshape([(wall.start, wall.end) for wall in plan.walls], (-1, 2, 2))
    fixtures += np.asarray(shapely.linestrings(walls)).tolist()
    area = in_view.buffer(step_m / SAMPLES)

    def drawn(lines: Sequence[BaseGeometry]) -> list[Ring]:
        return _in_picture(lines, area, model, step_m / SAMPLES)

    return Overlay(
        grid_step_m=step_m,
        grid=drawn([shapely.LineString(line) for line in grid]),
        zones=drawn([shapely.LinearRing(zone.polygon) for zone in plan.zones]),
        fixtures=drawn(fixtures),
        floor_in_view=polygon_rings(in_view),
        position=model.position.round(2).tolist(),
    )


def _in_picture(lines: Sequence[BaseGeometry], area: BaseGeometry, model: CameraModel, sample_m: float) -> list[Ring]:
    near = [lines[at] for at in shapely.STRtree(lines).query(area, "intersects")]
    drawn = []
    for part in shapely.get_parts(shapely.intersection(np.array(near, object), area)):
        xy = shapely.get_coordinates(part.segmentize(sample_m))
        xyz = np.column_stack([xy, np.zeros(len(xy))])
        pixels = model.project(xyz)[model.in_view(xyz)]
        if len(pixels) > 1:
            drawn.append(shapely.get_coordinates(shapely.LineString(pixels).simplify(0.3)).round(1).tolist())
    return drawn
