"""The things on a floor. Coordinates are metres."""

from collections.abc import Container
from itertools import count
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

MOST_CORNERS = 2000
MOST_WALLS = 50_000
MOST_MACHINES = 5000

Slug: TypeAlias = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]{1,50}$")]
Metres: TypeAlias = Annotated[float, Field(ge=-1e7, le=1e7)]
Point: TypeAlias = tuple[Metres, Metres]
Polygon: TypeAlias = Annotated[tuple[Point, ...], Field(min_length=3, max_length=MOST_CORNERS)]


def unused_slug(wanted: str, taken: Container[str]) -> str:
    """The wanted slug, or that with the first number that makes it new."""
    return next(slug for n in count(1) if (slug := f"{wanted[:44]}-{n}" if n > 1 else wanted) not in taken)


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Named(Value):
    slug: Slug
    name: str = Field(min_length=1, max_length=100)


class Wall(Value):
    start: Point
    end: Point
    height_m: float = Field(default=3.0, gt=0, le=100)
    thickness_m: float = Field(default=0.2, gt=0, le=10)


class Door(Named):
    """An opening: no wall stands between its ends."""

    start: Point
    end: Point


class Machine(Named):
    polygon: Polygon
    height_m: float = Field(default=1.5, gt=0, le=100)
    kind: Literal["machine", "bench", "rack"] = "machine"


class Workstation(Named):
    position: Point
    kind: Literal["work", "inspection"] = "work"


class Line(Named):
    """Counts crossings. Forward is from the right to the left of someone looking from start to end."""

    start: Point
    end: Point


class Backdrop(Value):
    """A picture of the floor plan, lying square to the axes."""

    asset: str
    top_left: Point
    size_m: tuple[Metres, Metres]


class HallModel(Value):
    """A glTF model of the hall."""

    asset: str
    origin: Point = (0.0, 0.0)
    rotation_deg: float = 0.0
    scale: float = Field(default=1.0, gt=0)
