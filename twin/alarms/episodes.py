"""An alarm as the engine's thread knows it: a value, which another thread stores."""

import uuid
from dataclasses import dataclass, field
from typing import TypedDict


class Fault(TypedDict):
    """One of the cameras or zones in an alarm about what cannot be seen."""

    kind: str  # "camera" or "unseen"
    slug: str
    name: str
    status: str  # a camera's, when it failed
    over: bool


@dataclass(frozen=True, slots=True)
class Episode:
    """Two are equal when they would be stored alike."""

    kind: str
    subject: str
    name: str
    opened: float
    closed: float | None = None
    operation: str = ""
    limit: float | None = None
    peak: float | None = None
    x: float | None = None
    y: float | None = None
    faults: tuple[Fault, ...] = ()
    recording: bool = False
    simulated: bool = False
    key: uuid.UUID = field(default_factory=uuid.uuid4)
    value: float | None = field(default=None, compare=False)
