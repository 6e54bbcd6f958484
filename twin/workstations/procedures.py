"""A procedure: the steps of a workstation's cycle, and what must never be done there."""

from collections import Counter
from itertools import combinations
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, Field, StringConstraints, model_validator

from vision.errors import InputError

MOST_STEPS = 100
MOST_TIMES = 999
LONGEST_S = 8 * 3600
ONE_LINE = r"^[^\x00-\x1f]*$"

ActionName: TypeAlias = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=ONE_LINE)
]
Seconds: TypeAlias = Annotated[float, Field(gt=0, le=LONGEST_S)]
Times: TypeAlias = Annotated[int, Field(ge=1, le=MOST_TIMES)]


class Step(BaseModel, frozen=True, extra="forbid"):
    action: ActionName
    optional: bool = False
    least_times: Times = 1
    most_times: Times = 1
    least_s: Seconds | None = None  # for each time that it is done
    most_s: Seconds | None = None

    @property
    def repeats(self) -> bool:
        return self.most_times > 1

    @model_validator(mode="after")
    def _bounds_are_in_order(self) -> Self:
        if self.least_times > self.most_times:
            raise InputError("“%(step)s”: the least number of times is above the most.", step=self.action)
        if self.least_s and self.most_s and self.least_s > self.most_s:
            raise InputError("“%(step)s”: the shortest time is above the longest.", step=self.action)
        return self


class Procedure(BaseModel, frozen=True, extra="forbid"):
    follows: Literal["actions", "gestures"] = "actions"  # the recogniser that reports the steps
    steps: tuple[Step, ...] = Field(default=(), max_length=MOST_STEPS)
    forbidden: tuple[ActionName, ...] = Field(default=(), max_length=MOST_STEPS)  # actions and gestures alike
    longest_pause_s: Seconds | None = 120  # within a cycle; after it, the step that is due counts as skipped

    def places_of(self, action: str) -> list[int]:
        return [place for place, step in enumerate(self.steps) if step.action == action]

    def may_leave_out(self, start: int, stop: int | None) -> bool:
        return all(step.optional for step in self.steps[start:stop])

    @model_validator(mode="after")
    def _no_step_is_forbidden(self) -> Self:
        for action in self.forbidden:
            if self.places_of(action):
                raise InputError("“%(action)s” cannot be both a step and forbidden.", action=action)
        return self

    @model_validator(mode="after")
    def _steps_can_be_told_apart(self) -> Self:
        for (first, one), (second, other) in combinations(enumerate(self.steps), 2):
            open_ended = other.optional or other.least_times < other.most_times
            adjoin = self.may_leave_out(first + 1, second)
            adjoin_next_cycle = open_ended and self.may_leave_out(second + 1, None) and self.may_leave_out(0, first)
            if one.action == other.action and (adjoin or adjoin_next_cycle):
                raise InputError(
                    "Steps %(first)s and %(second)s cannot be told apart: they are the same action, and nothing has"
                    " to come between them. Make them one repeated step.",
                    first=first + 1,
                    second=second + 1,
                )
        return self

    @model_validator(mode="after")
    def _has_a_landmark(self) -> Self:
        """After a camera fault, only an action that has one place says where the work stands."""
        places = Counter(step.action for step in self.steps)
        if self.steps and not any(places[step.action] == 1 and not step.optional for step in self.steps):
            raise InputError("At least one step must be required, with an action that no other step has.")
        return self
