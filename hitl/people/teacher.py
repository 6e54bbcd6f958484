"""Whether there is a teacher, and handing it frames. It runs in a worker: see ``tasks.teacher``."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings
from django.utils import timezone

from hitl.people.models import TeacherTrial
from twin.jobs.sending import Queue, is_pending, send
from twin.pacing import cameras_are_busy
from vision.errors import InputError

FETCH, LABEL = "hitl.people.tasks.teacher.fetch", "hitl.people.tasks.teacher.label"
RETRY = LONGEST_POSTPONEMENT = timedelta(hours=1)


def teacher_state() -> Literal["off", "untried", "loading", "ready", "unavailable"]:
    if not settings.TWIN_TEACHER:
        return "off"
    trial = TeacherTrial.objects.filter(name=settings.TWIN_TEACHER).first()
    if trial and trial.works:
        return "ready"
    return "loading" if is_pending(FETCH) else "unavailable" if trial else "untried"


def note_trial(*, works: bool) -> None:
    TeacherTrial.objects.update_or_create(name=settings.TWIN_TEACHER, defaults={"works": works, "at": timezone.now()})


def summon(*, insist: bool = False) -> bool:
    """Whether the teacher is ready. If not, it is fetched, on the queue that a download may hold up."""
    state = teacher_state()
    if state in ("untried", "unavailable"):
        rested = not TeacherTrial.objects.filter(name=settings.TWIN_TEACHER, at__gt=timezone.now() - RETRY).exists()
        if insist or rested:
            send(FETCH, Queue.TRAIN, urgent=True)
    return state == "ready"


def postponed(since: datetime, now: datetime) -> bool:
    """Work that no one asked for waits for a lull: beside busy cameras the teacher would crawl, holding a gigabyte."""
    return now - since < LONGEST_POSTPONEMENT and cameras_are_busy()


def hand_over(samples: Iterable[int]) -> None:
    for pk in samples:
        send(LABEL, Queue.INFER, {"pk": pk})


def require_teacher() -> None:
    if not settings.TWIN_TEACHER:
        raise InputError("The teacher is switched off on this server (TWIN_TEACHER is empty).")
