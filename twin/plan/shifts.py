"""The shift calendar, in the workshop's own time zone."""

import datetime as dt
from typing import Annotated

from pydantic import Field, field_validator

from twin.plan.shapes import Named, Slug
from vision.errors import InputError


class Shift(Named):
    start: dt.time
    end: dt.time  # at or before the start: on the next day
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = Field(  # of its start; Monday is 0
        default=(0, 1, 2, 3, 4), max_length=7
    )
    operations: dict[Slug, Slug] = Field(default_factory=dict)  # zone → the operation that this shift selects

    @field_validator("start", "end")
    @classmethod
    def _wall_clock(cls, time: dt.time) -> dt.time:
        if time.tzinfo is not None:
            raise ValueError(InputError("give the workshop's own clock time, with no offset"))
        return time
