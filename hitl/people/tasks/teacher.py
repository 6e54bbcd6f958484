"""The teacher at work, one frame a job."""

import time
from functools import cache

from django.conf import settings

from hitl.people.labelling import charge, label_frame
from hitl.people.models import Reason
from hitl.people.teacher import note_trial, teacher_state
from vision.detection.teacher import Teacher
from vision.errors import InputError

IMPORT_S = min(time.process_time(), 15.0)  # of torch, for this module; any more went on other jobs of this process

_load = cache(Teacher)


def fetch() -> Teacher | None:
    """Load it, downloading it if need be, and note whether that worked."""
    try:
        teacher = _load(settings.TWIN_TEACHER)
    except InputError:
        teacher = None
    note_trial(works=teacher is not None)
    return teacher


def label(pk: int) -> None:
    began = time.process_time() - (0 if _load.cache_info().currsize else IMPORT_S)
    if teacher_state() == "ready" and (teacher := fetch()):
        sample = label_frame(pk, teacher.label)
        if sample and sample.reason != Reason.COMMISSIONING:
            charge(sample.workshop, time.process_time() - began)
