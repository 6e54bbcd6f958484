"""Where the camera stops over a plate.

A position is where the machine says it is, in millimetres. The plate's own coordinates are those less the origin.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, Self, TypeAlias

import shapely
from pydantic import BaseModel, Field, model_validator

from vision.errors import InputError

MAX_STOPS = 2000
FARTHEST_MM = 100_000
MAX_FEED = 60_000

Position: TypeAlias = tuple[float, float]
Coordinate: TypeAlias = Annotated[float, Field(ge=-FARTHEST_MM, le=FARTHEST_MM)]
Length: TypeAlias = Annotated[float, Field(ge=1, le=FARTHEST_MM)]


class Layout(BaseModel, frozen=True):
    """A scan plan's geometry."""

    kind: Literal["grid", "taught"] = "grid"
    plate_mm: tuple[Length, Length]
    view_mm: tuple[Length, Length]
    origin_mm: tuple[Coordinate, Coordinate] = (0, 0)  # the position that puts the plate's corner in mid-picture
    overlap: float = Field(default=0.2, ge=0, le=0.9)  # the least share of a picture that its neighbour has too
    feed: int = Field(default=3000, ge=1, le=MAX_FEED)  # mm/min
    taught: tuple[tuple[Coordinate, Coordinate], ...] = ()

    @model_validator(mode="after")
    def _not_too_many(self) -> Self:
        count = math.prod(self._counts) if self.kind == "grid" else len(self.taught)
        if count > MAX_STOPS:
            raise InputError(
                "This would take %(count)s stops, and the most is %(limit)s.", count=count, limit=MAX_STOPS
            )
        return self

    @property
    def _counts(self) -> list[int]:
        return [
            max(0, math.ceil((plate - view) / (view * (1 - self.overlap)) - 1e-9)) + 1
            for plate, view in zip(self.plate_mm, self.view_mm, strict=True)
        ]

    @cached_property
    def stops(self) -> list[Position]:
        """Row by row, each in the direction opposite to the last."""
        if self.kind == "taught":
            rows = _in_rows(self.taught, self.view_mm[1] / 2)
        else:
            xs, ys = map(_spread, self.origin_mm, self.plate_mm, self.view_mm, self._counts)
            rows = [[(x, y) for x in xs] for y in ys]
        return [
            (round(x, 3), round(y, 3)) for turn, row in enumerate(rows) for x, y in sorted(row, reverse=turn % 2 == 1)
        ]

    @property
    def coverage(self) -> float:
        """The share of the plate that is in at least one picture."""
        if self.kind == "grid":
            return 1.0
        width, height = (side / 2 for side in self.view_mm)
        views = [shapely.box(x - width, y - height, x + width, y + height) for x, y in map(self.on_plate, self.stops)]
        plate = shapely.box(0, 0, *self.plate_mm)
        return float(shapely.union_all(views).intersection(plate).area / plate.area) if views else 0.0

    @property
    def travel_s(self) -> float:
        return sum(math.dist(start, end) for start, end in pairwise(self.stops)) / self.feed * 60

    def on_plate(self, position: Position) -> Position:
        return position[0] - self.origin_mm[0], position[1] - self.origin_mm[1]

    def mm_per_px(self, size_wh: Sequence[int]) -> float:
        """A field of view of another shape than the picture would leave strips of the plate unseen."""
        scale = self.view_mm[0] / size_wh[0]
        if not math.isclose(scale * size_wh[1], self.view_mm[1], rel_tol=0.01):
            raise InputError(
                "The picture is %(columns)s × %(rows)s pixels, so a view %(width)s mm wide is %(height)s mm high.",
                columns=size_wh[0],
                rows=size_wh[1],
                width=f"{self.view_mm[0]:g}",
                height=f"{scale * size_wh[1]:.1f}",
            )
        return scale


def _spread(origin: float, plate: float, view: float, count: int) -> list[float]:
    """The outer pictures end at the plate's edges, so that none shows the bed. The rest are evenly between them."""
    if count == 1:
        return [origin + plate / 2]
    return [origin + view / 2 + (plate - view) * index / (count - 1) for index in range(count)]


def _in_rows(positions: Sequence[Position], height: float) -> list[list[Position]]:
    rows: list[list[Position]] = []
    for position in sorted(set(positions), key=lambda position: position[::-1]):
        if not rows or position[1] - rows[-1][0][1] >= height:
            rows.append([])
        rows[-1].append(position)
    return rows
