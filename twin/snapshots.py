"""The state of a workshop at one moment, in the form that is sent and stored as JSON."""

from typing import Any, Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict  # pydantic takes no other before Python 3.12

ZoneStateName: TypeAlias = Literal["ok", "near", "over", "under", "unknown"]
CameraStatus: TypeAlias = Literal["ok", "offline", "frozen", "dark", "blocked", "moved", "lagging", "uncalibrated"]


class Person(TypedDict):
    id: int
    x: float
    y: float
    vx: float  # m/s
    vy: float


class ZoneSnapshot(TypedDict):
    count: int | None  # a lower bound unless covered; None when no working camera sees the zone
    density: float | None  # people/m²
    state: ZoneStateName
    covered: bool
    limit: int | None
    breaches: list[str]
    operation: NotRequired[str | None]
    operation_name: NotRequired[str | None]
    verified: NotRequired[bool]
    last_count: NotRequired[int | None]
    last_seen: NotRequired[float | None]


class CameraSnapshot(TypedDict):
    status: CameraStatus
    disagrees: bool  # with the other cameras, steadily: it wants recalibrating
    fps: float
    dropped: int  # frames, since the engine started
    frames: NotRequired[int]  # that were evidence, since the engine started
    seen: NotRequired[float]  # when the last of them was taken
    slowed: NotRequired[bool]  # given only when true: its edge is overloaded, and drops some of its frames
    oversized: NotRequired[bool]  # given only when true: its pictures are larger than counting people needs
    problem: NotRequired[dict[str, Any]]  # the template and fields of an InputError
    counts_people: NotRequired[bool]  # given only when false


class Crowd(TypedDict):
    x: float
    y: float
    radius_m: float
    count: int


class AlarmSnapshot(TypedDict):
    id: int | None  # None until it is stored
    key: str
    kind: str
    subject: str
    name: str
    opened: float
    acknowledged: bool
    escalated: bool
    recording: bool
    simulated: bool
    value: float | None
    limit: float | None
    x: float | None
    y: float | None
    detail: dict[str, str]  # by language, for the kinds that other apps raise


class SuppressionSnapshot(TypedDict):
    id: int
    camera: str
    x: float | None
    y: float | None
    paused: bool  # what is detected there counts for now


class LineCounts(TypedDict):
    forward: int
    backward: int


class StationSnapshot(TypedDict):
    state: ZoneStateName
    text: str  # the site's own words or a number, as one snapshot serves readers of every language
    note: NotRequired[str]  # a key that pages put into words, such as "idle"
    progress: NotRequired[tuple[int, int]]  # steps reached, of so many


class Snapshot(TypedDict):
    """The keys that are not required are added by the live server; ``replay`` leaves them out."""

    time: float
    people: list[Person]
    complete: bool  # working cameras cover the whole floor
    zones: dict[str, ZoneSnapshot]
    cameras: dict[str, CameraSnapshot]
    crowds: list[Crowd]
    plan_version: NotRequired[int]
    alarms: NotRequired[list[AlarmSnapshot]]
    suppressions: NotRequired[list[SuppressionSnapshot]]
    lines: NotRequired[dict[str, LineCounts]]
    stations: NotRequired[dict[str, StationSnapshot]]
