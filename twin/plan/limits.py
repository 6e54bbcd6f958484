"""Zones and what is allowed in them."""

from pydantic import Field

from twin.plan.shapes import Named, Polygon, Value


class Limits(Value):
    max_people: int | None = Field(default=None, ge=0, le=100_000)
    warn_people: int | None = Field(default=None, ge=1, le=100_000)  # "near" from here on; by default, at the maximum
    max_density: float | None = Field(default=None, gt=0)  # people/m²
    no_lone_working: bool = False
    no_entry: bool = False
    max_stay_s: float | None = Field(default=None, gt=0)


class Operation(Named, Limits):
    """Limits that replace a zone's own while this work is in progress."""


class Zone(Named, Limits):
    polygon: Polygon
    hold_s: float = Field(default=1.0, ge=0, le=600)
    release_s: float = Field(default=3.0, ge=0, le=600)
    operations: tuple[Operation, ...] = Field(default=(), max_length=100)


class CrowdRule(Named):
    """Anywhere on the floor: no more than ``max_people`` within ``radius_m``."""

    max_people: int = Field(ge=1, le=100_000)
    radius_m: float = Field(gt=0, le=100)
