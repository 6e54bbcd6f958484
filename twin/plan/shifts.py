"""The shift calendar, in the workshop's own time zone."""

import datetime as dt
from typing import Annotated

from pydantic import Field

from twin.plan.shapes import Named, Slug


class Shift(Named):
    start: dt.time
    end: dt.time  # at or before the start: on the next day
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = (0, 1, 2, 3, 4)  # of its start; Monday is 0
    operations: dict[Slug, Slug] = Field(default_factory=dict)  # zone → the operation that this shift selects
