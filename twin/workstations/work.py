"""Where a workstation's work stands, and what the checker says of it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pydantic import BaseModel

from twin.workstations.procedures import Procedure

Fault: TypeAlias = Literal["skipped", "few", "short", "order", "extra", "overlong", "pause", "forbidden"]


class Tally(BaseModel):
    """One step within one cycle."""

    times: int = 0
    seconds: float = 0.0
    owed: bool = False  # reported as skipped, and not made up for
    unseen: bool = False  # some or all of it may have been done out of sight
    excused: bool = False  # it was the first thing seen, so it may have begun earlier


class Work(BaseModel):
    """A cycle so far."""

    start: float
    end: float  # of its last step so far
    tallies: list[Tally]
    place: int = -1  # of the step last begun
    spell_s: float = 0.0  # spent on that step, or on this repetition of it
    overran: bool = False  # that has been reported as too long
    waiting: bool = False  # the pause after it has been reported
    gaps: bool = False  # sight was lost while steps remained


class Standing(BaseModel):
    """All that the checker remembers, so that it can be stored between two reports."""

    work: Work | None = None
    doing: str | None = None  # a step's action
    since: float = 0.0  # how far its time has been counted
    last: str | None = None  # the action of the step last begun, even in a cycle that is over
    empty_since: float | None = None  # since when nobody has been seen at the bench
    tells_presence: bool = True  # False where no joints are read, so that a lost view looks just like a pause
    lost: bool = True  # steps may have been done unseen, so that no one can be blamed for the next


@dataclass(frozen=True)
class Begun:
    time: float


@dataclass(frozen=True)
class Done:
    place: int
    time: float
    seconds: float


@dataclass(frozen=True)
class Deviated:
    fault: Fault
    action: str
    time: float
    place: int | None = None
    value: float | None = None  # seconds or times
    limit: float | None = None
    amends: bool = False  # the step was reported as skipped, and this is what really became of it


@dataclass(frozen=True)
class Ended:
    work: Work


Finding: TypeAlias = Begun | Done | Deviated | Ended


class StepRecord(BaseModel):
    """What became of one step in one cycle."""

    action: str
    optional: bool
    state: Literal["due", "doing", "done", "omitted", "skipped", "unseen"]
    times: int
    seconds: float


def step_records(
    procedure: Procedure, work: Work | None, *, doing: bool = False, over: bool = False
) -> list[StepRecord]:
    records = []
    for place, step in enumerate(procedure.steps):
        tally = work.tallies[place] if work else Tally()
        record = StepRecord(
            action=step.action, optional=step.optional, state="due", times=tally.times, seconds=round(tally.seconds, 2)
        )
        if work and doing and place == work.place:
            record.state = "doing"
        elif tally.owed or tally.unseen:
            record.state = "skipped" if tally.owed else "unseen"
        elif tally.times:
            record.state = "done"
        elif work and (over or place < work.place):
            record.state = "omitted"
        records.append(record)
    return records
