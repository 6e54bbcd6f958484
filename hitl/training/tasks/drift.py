"""Scoring for the drift chart, a version and a month at a time, so that a training run waits little."""

import logging
import time

from django.utils.module_loading import import_string

from hitl.training.drift import drifts, request_scoring, unscored
from hitl.training.models import MonthScore
from hitl.training.periods import next_period
from twin.layout.models import Workshop
from twin.registry.models import Slot, Task
from twin.registry.store import folder_of
from twin.registry.versions import storable
from vision.errors import InputError

logger = logging.getLogger("twin.training")


def score_next(workshop: int, task: str, subject: str, now: bool) -> None:
    stored, began = Workshop.objects.filter(pk=workshop).first(), time.time()
    if stored is None or (not now and next_period(stored, began).start > began):
        return
    slot = Slot(stored, Task(task), subject)
    if not (pairs := unscored(slot)):
        return
    version, month = pairs[0]
    try:
        scores = storable(dict(import_string(drifts[task].score)(slot, month.month, folder_of(version))))
    except InputError as error:  # it leaves a gap in the chart, and must not hold up the other pairs
        logger.warning("%s could not be scored on %s: %s", version, f"{month.month:%Y-%m}", error)
        scores = {}
    facts = {"stamp": month.digest, "pictures": month.pictures, "checked": month.checked, "scores": scores}
    MonthScore.objects.update_or_create(facts, version=version, month=month.month)
    if len(pairs) > 1:
        request_scoring(slot, now=now)
