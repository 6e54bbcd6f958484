"""The whole workshop."""

import datetime as dt
from typing import Literal

from pydantic import Field

from twin.plan.cameras import Camera
from twin.plan.limits import CrowdRule, Zone
from twin.plan.shapes import Backdrop, Door, HallModel, Line, Machine, Named, Polygon, Wall, Workstation
from twin.plan.shifts import Shift


class Plan(Named):
    format: Literal[1] = 1
    time_zone: str = "UTC"
    simulated: bool = False
    floor: Polygon
    cameras: tuple[Camera, ...] = Field(default=(), max_length=1000)
    zones: tuple[Zone, ...] = Field(default=(), max_length=1000)
    walls: tuple[Wall, ...] = Field(default=(), max_length=50_000)
    doors: tuple[Door, ...] = Field(default=(), max_length=2000)
    machines: tuple[Machine, ...] = Field(default=(), max_length=5000)
    workstations: tuple[Workstation, ...] = Field(default=(), max_length=2000)
    lines: tuple[Line, ...] = Field(default=(), max_length=1000)
    crowd_rules: tuple[CrowdRule, ...] = Field(default=(), max_length=20)
    shifts: tuple[Shift, ...] = Field(default=(), max_length=100)
    holidays: tuple[dt.date, ...] = Field(default=(), max_length=5000)
    covered_share: float = Field(default=0.95, gt=0, le=1)  # of a zone's walkable area, for its count to be trusted
    backdrop: Backdrop | None = None
    hall_model: HallModel | None = None
