"""Beside the engine: starts booked runs when their period comes, and tidies up after those that ended."""

import shutil
import threading
import time
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from hitl.training.booking import CONDUCT, dispatch, due_time
from hitl.training.drift import drifts, request_scoring, unscored
from hitl.training.models import OPEN, Run, State, runs_folder
from hitl.training.periods import next_period
from twin.jobs.sending import install_periodic, is_pending
from twin.layout.installation import owns_media
from twin.layout.models import Workshop
from twin.registry.kinds import slots_of

EVERY_S = 10.0
CHORES_EVERY_S = 1800.0
LINGERS = timedelta(minutes=10)  # a cancelled run may take a while to notice
GAVE_UP = gettext_noop("It was interrupted three times. The machine may be short of memory.")


def keep_schedule(stop: threading.Event) -> None:
    chores_at = time.monotonic() + CHORES_EVERY_S / 10
    if not stop.wait(EVERY_S):
        install_periodic()
    while not stop.is_set():
        start_due_runs(timezone.now())
        fail_abandoned_runs()
        if time.monotonic() >= chores_at:
            chores_at = time.monotonic() + CHORES_EVERY_S
            clear_leftovers(timezone.now())
            request_drift_scores(time.time())
        stop.wait(EVERY_S)


def start_due_runs(now: datetime) -> None:
    """Each run's time is worked out afresh, because the calendar may have changed."""
    for run in Run.objects.filter(state=State.BOOKED).select_related("workshop"):
        if (due := due_time(run, now)) != run.due and max(due, run.due) > now:
            Run.objects.filter(pk=run.pk, state=State.BOOKED, at_once=False).update(due=due)
        if due <= now and not is_pending(CONDUCT, {"pk": run.pk}):
            with transaction.atomic():
                dispatch(run)


def fail_abandoned_runs() -> None:
    for run in Run.objects.filter(state=State.RUNNING):
        if not is_pending(CONDUCT, {"pk": run.pk}):
            still = Run.objects.filter(pk=run.pk, state=State.RUNNING)
            still.update(state=State.FAILED, ended=timezone.now(), error={"text": GAVE_UP})


def clear_leftovers(now: datetime) -> None:
    if not owns_media():
        return
    folders = list(runs_folder().glob("*"))
    in_use = Run.objects.filter(state__in=OPEN) | Run.objects.filter(ended__gt=now - LINGERS)
    names = {str(pk) for pk in in_use.values_list("pk", flat=True)}
    for folder in folders:
        if folder.name not in names:
            shutil.rmtree(folder, ignore_errors=True)


def request_drift_scores(now: float) -> None:
    for workshop in Workshop.objects.all():
        if next_period(workshop, now).start <= now:
            for slot in slots_of(workshop):
                if slot.task in drifts and unscored(slot):
                    request_scoring(slot, now=False)
