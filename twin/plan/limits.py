"""Zones, what is allowed in them, and how breaches alarm."""

from typing import Annotated, TypeAlias

from pydantic import Field, field_validator

from twin.plan.shapes import Named, Polygon, Value
from vision.errors import InputError

MAX_PEOPLE = 100_000
MAX_DELAY_S = 600
MAX_STAY_S = 7 * 24 * 3600
RELAXED_S = 3600.0
MAX_RELAXED_S = 24 * 3600
Delay: TypeAlias = Annotated[float, Field(ge=0, le=MAX_DELAY_S)]


class Limits(Value):
    max_people: int | None = Field(default=None, ge=0, le=MAX_PEOPLE)
    warn_people: int | None = Field(default=None, ge=1, le=MAX_PEOPLE)  # "near" from here on; by default, the maximum
    max_density: float | None = Field(default=None, gt=0, le=100)  # people/m²
    no_lone_working: bool = False
    no_entry: bool = False
    max_stay_s: float | None = Field(default=None, gt=0, le=MAX_STAY_S)


class Operation(Named, Limits):
    """Limits that replace a zone's own while this work is in progress."""

    lasts_s: float = Field(default=RELAXED_S, ge=1, le=MAX_RELAXED_S)  # how long one switch to it may relax a limit


class ZoneLimits(Limits):
    hold_s: Delay = 1.0  # how long a breach lasts before it alarms; no entry alarms at once
    release_s: Delay = 3.0  # and how long it must be seen to be over before it clears


class Zone(Named, ZoneLimits):
    polygon: Polygon
    operations: tuple[Operation, ...] = Field(default=(), max_length=100)

    @field_validator("operations")
    @classmethod
    def _distinct(cls, operations: tuple[Operation, ...]) -> tuple[Operation, ...]:
        if len({operation.slug for operation in operations}) < len(operations):
            raise ValueError(InputError("two operations have the same slug"))
        return operations

    def operation(self, slug: str) -> Operation | None:
        return next((operation for operation in self.operations if operation.slug == slug), None)


class CrowdRule(Named):
    """Anywhere on the floor: no more than ``max_people`` in a circle of ``radius_m``."""

    max_people: int = Field(ge=1, le=MAX_PEOPLE)
    radius_m: float = Field(gt=0, le=100)
    hold_s: Delay = 1.0
    release_s: Delay = 3.0


class AlarmPolicy(Value):
    escalate_after_s: float = Field(default=120.0, ge=1, le=24 * 3600)
    evidence_days: int = Field(default=30, ge=0, le=3650)  # 0 keeps no pictures
    blur_heads: bool = True
