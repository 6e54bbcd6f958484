"""The whole workshop, and the checks that span its parts."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Literal, Self
from zoneinfo import available_timezones

import shapely
from pydantic import Field, field_validator, model_validator

from twin.plan.cameras import Camera
from twin.plan.limits import AlarmPolicy, CrowdRule, Zone
from twin.plan.shapes import (
    MOST_MACHINES,
    MOST_WALLS,
    Backdrop,
    Door,
    HallModel,
    Line,
    Machine,
    Named,
    Point,
    Polygon,
    Wall,
    Workstation,
)
from twin.plan.shifts import Shift
from vision.errors import InputError

WIDEST_FLOOR_M = 5000
NAMED_LISTS = ("cameras", "zones", "doors", "machines", "workstations", "lines", "crowd_rules", "shifts")


class Plan(Named):
    format: Literal[1] = 1
    time_zone: str = "UTC"
    simulated: bool = False
    floor: Polygon
    cameras: tuple[Camera, ...] = Field(default=(), max_length=1000)
    zones: tuple[Zone, ...] = Field(default=(), max_length=1000)
    walls: tuple[Wall, ...] = Field(default=(), max_length=MOST_WALLS)
    doors: tuple[Door, ...] = Field(default=(), max_length=2000)
    machines: tuple[Machine, ...] = Field(default=(), max_length=MOST_MACHINES)
    workstations: tuple[Workstation, ...] = Field(default=(), max_length=2000)
    lines: tuple[Line, ...] = Field(default=(), max_length=1000)
    crowd_rules: tuple[CrowdRule, ...] = Field(default=(), max_length=20)
    shifts: tuple[Shift, ...] = Field(default=(), max_length=100)
    holidays: tuple[dt.date, ...] = Field(default=(), max_length=5000)
    covered_share: float = Field(default=0.95, gt=0, le=1)  # of a zone's walkable area, for its count to be trusted
    alarm_policy: AlarmPolicy = AlarmPolicy()
    backdrop: Backdrop | None = None
    hall_model: HallModel | None = None

    def camera(self, slug: str) -> Camera | None:
        return next((camera for camera in self.cameras if camera.slug == slug), None)

    def zone(self, slug: str) -> Zone | None:
        return next((zone for zone in self.zones if zone.slug == slug), None)

    def workstation(self, slug: str) -> Workstation | None:
        return next((station for station in self.workstations if station.slug == slug), None)

    @field_validator("format", mode="before")
    @classmethod
    def _format_as_text(cls, number: object) -> object:
        return 1 if number == "1" else number

    @field_validator("holidays", mode="before")
    @classmethod
    def _year_first_dates(cls, days: object) -> object:
        """2027/1/15 can mean only one day, unlike 01/02/2027."""
        return list(map(_iso_date, days)) if isinstance(days, list) else days

    @field_validator("time_zone")
    @classmethod
    def _known_time_zone(cls, name: str) -> str:
        zones, wanted = _time_zones(), name.strip().lower()
        if wanted in zones:
            return zones[wanted]
        # No suggestion for an offset: the nearest name to "UTC+8" is "Etc/GMT+8", which lies west of Greenwich.
        places = [] if re.search(r"\d", wanted) else get_close_matches(wanted, zones, 1, 0.7)
        raise InputError(
            "“%(zone)s” is not a time zone. Use a name such as %(example)s.",
            zone=name[:100],
            example=zones[places[0]] if places else "Asia/Shanghai",
        )

    @model_validator(mode="after")
    def _slugs_are_distinct(self) -> Self:
        for key in NAMED_LISTS:
            for slug, times in Counter(item.slug for item in getattr(self, key)).items():
                if times > 1:
                    raise InputError("Two %(things)s have the short name (slug) “%(slug)s”.", things=key, slug=slug)
        return self

    @model_validator(mode="after")
    def _names_are_text(self) -> Self:
        for item in self._named():
            if not item.name.strip() or re.search(r"[\x00-\x1f\x7f]", item.name):
                raise InputError("The name of “%(slug)s” must be one line of text.", slug=item.slug)
        return self

    @model_validator(mode="after")
    def _outlines_are_sound(self) -> Self:
        if fault := _outline_fault(self.floor):
            raise InputError("The floor: %(fault)s", fault=fault)
        across_m = max(max(values) - min(values) for values in zip(*self.floor, strict=True))
        if across_m > WIDEST_FLOOR_M:
            raise InputError("The floor is %(size)s m across. Coordinates must be in metres.", size=round(across_m))
        for zone in self.zones:
            if fault := _outline_fault(zone.polygon):
                raise InputError("Zone “%(name)s”: %(fault)s", name=zone.name, fault=fault)
        for machine in self.machines:
            if fault := _outline_fault(machine.polygon):
                raise InputError("Machine “%(name)s”: %(fault)s", name=machine.name, fault=fault)
        for line in self.lines:
            if line.start == line.end:
                raise InputError("Line “%(name)s” starts and ends at the same point.", name=line.name)
        return self

    @model_validator(mode="after")
    def _shifts_select_what_exists(self) -> Self:
        operations = {(zone.slug, operation.slug) for zone in self.zones for operation in zone.operations}
        operations |= {(zone.slug, "") for zone in self.zones}
        for shift in self.shifts:
            for zone, operation in sorted(shift.operations.items() - operations):
                raise InputError(
                    "Shift “%(shift)s” selects the operation “%(operation)s” in zone “%(zone)s”, which has no such"
                    " operation.",
                    shift=shift.name,
                    operation=operation,
                    zone=zone,
                )
        return self

    def _named(self) -> Iterator[Named]:
        yield self
        for key in NAMED_LISTS:
            yield from getattr(self, key)
        for zone in self.zones:
            yield from zone.operations


def _iso_date(day: object) -> object:
    parts = re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", day) if isinstance(day, str) else None
    return "-".join(part.zfill(2) for part in parts.groups()) if parts else day


@cache
def _time_zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def _outline_fault(corners: Sequence[Point]) -> InputError | None:
    outline = shapely.Polygon(corners)
    if outline.convex_hull.area < 1e-6:
        return InputError("its outline encloses no area.")
    if place := re.search(r"\[(\S+) (\S+)\]", shapely.is_valid_reason(outline)):
        x, y = (round(float(value), 2) for value in place.groups())
        return InputError("its outline crosses itself at (%(x)s, %(y)s).", x=x, y=y)
    return None
