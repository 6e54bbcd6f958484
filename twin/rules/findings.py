"""What the rules report."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

ZoneState: TypeAlias = Literal["ok", "near", "over", "under", "unknown"]
Kind: TypeAlias = Literal["max_people", "density", "no_entry", "lone_working", "stay", "crowd"]


@dataclass(frozen=True, slots=True)
class ZoneStatus:
    count: int | None  # a lower bound unless covered; None when no camera sees the zone
    density: float | None  # people/m²
    state: ZoneState
    covered: bool
    limit: int | None  # the most people allowed now, by whichever limit is tightest
    breaches: tuple[Kind, ...]  # held breaches, with those that cannot be cleared while the zone is unseen
    seen_share: float


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that has been wrong for its hold time, and has not been seen to end."""

    kind: Kind
    subject: str  # the slug of a zone, or of a crowd rule
    value: float  # people, people/m² or seconds, by kind; as last seen in breach
    limit: float
    since: float
    xy: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Crowd:
    x: float
    y: float
    radius_m: float
    count: int


@dataclass(frozen=True, slots=True)
class Crossing:
    line: str
    forward: bool


@dataclass(frozen=True, slots=True)
class Stay:
    zone: str
    seconds: float


@dataclass(frozen=True, slots=True)
class Judgement:
    zones: dict[str, ZoneStatus]
    conditions: list[Condition]
    crowds: list[Crowd]
    crossings: list[Crossing]
    stays: list[Stay]  # those that ended
