"""What is done when in a clip. Time that is not marked is idle."""

from collections.abc import Sequence
from itertools import pairwise

from django.db.models import F
from pydantic import BaseModel, Field

from hitl.teaching.models import Clip
from hitl.teaching.syllabus import classes
from twin.registry.models import Task
from vision.errors import InputError

MOST_MARKS = 3000
SHORTEST_S = 0.1
SLACK_S = 0.25  # browsers differ a little over a video's length


class Mark(BaseModel, allow_inf_nan=False, extra="forbid"):
    start: float = Field(ge=0, description="Seconds from the clip's start.")
    end: float
    action: str = Field(max_length=100)


def set_marks(clip: Clip, marks: Sequence[Mark], revision: int) -> None:
    """``revision`` is the one that was edited, so that two people cannot undo each other's work unawares."""
    known, marks = classes(clip.bench.slot(Task.ACTIONS)), sorted(marks, key=lambda mark: mark.start)
    for mark in marks:
        if mark.action not in known:
            raise InputError("The workstation has no action “%(name)s”.", name=mark.action)
        if round(mark.end - mark.start, 3) < SHORTEST_S or mark.end > clip.seconds + SLACK_S:
            raise InputError("The mark at %(time)s s must last 0.1 s or more, within the clip.", time=mark.start)
    for earlier, later in pairwise(marks):
        if later.start < earlier.end:
            raise InputError("Two marks overlap at %(time)s s.", time=later.start)
    unchanged = Clip.objects.filter(pk=clip.pk, revision=revision, state=Clip.State.READY)
    if not unchanged.update(marks=[mark.model_dump() for mark in marks], revision=F("revision") + 1):
        raise InputError("Someone else has changed these marks. Reload the page to see theirs.")
    clip.refresh_from_db(fields=["marks", "revision"])
