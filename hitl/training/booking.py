"""Asking for training runs, and calling them off."""

import shutil
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from hitl.training.models import OPEN, Run, State
from hitl.training.periods import next_period
from hitl.training.trainers import trainers
from twin.accounts.audit import Actor, actor_name, record
from twin.jobs.sending import Queue, send
from twin.registry.models import Slot, Version
from twin.registry.store import folder_of
from twin.registry.versions import live_version, lock, storable
from vision.errors import InputError

CONDUCT = "hitl.training.tasks.runs.conduct"
SETTLE = timedelta(minutes=10)  # so that an evening's first submission does not start a run on that frame alone
LONGEST_MINUTES = 24 * 60


def runs_of(slot: Slot) -> QuerySet[Run]:
    return Run.objects.filter(**slot.fields)


def open_run(slot: Slot) -> Run | None:
    """The one that is running, else the one that is booked."""
    return runs_of(slot).filter(state__in=OPEN).order_by("-state", "due").first()


def latest_run(slot: Slot) -> Run | None:
    return open_run(slot) or runs_of(slot).last()


def obstacle_to(slot: Slot) -> str:
    return str(trainers[slot.task].obstacle(slot))


def book(
    slot: Slot,
    actor: Actor,
    *,
    cause: str = "",
    now: bool = False,
    minutes: float | None = None,
    deploy: bool = True,
    options: Mapping[str, object] | None = None,
) -> Run:
    """Book a run for the next non-working period, or for now. It joins a run of the slot that has not yet begun."""
    if slot.task not in trainers:
        raise InputError("This kind of model cannot be trained here.")
    if minutes is not None and not 0 < minutes <= LONGEST_MINUTES:
        raise InputError("A run takes more than 0 and at most %(limit)s minutes.", limit=LONGEST_MINUTES)
    if obstacle := obstacle_to(slot):
        raise InputError("It cannot be trained yet. %(cause)s", cause=obstacle)
    with transaction.atomic():
        lock(slot)
        waiting = runs_of(slot).select_for_update().filter(state=State.BOOKED, started=None, trains=True).first()
        if waiting and waiting.at_once and not now:
            return waiting
        run = waiting or Run(**slot.fields)
        if now or not waiting:
            run.cause, run.booked_by, run.booked, run.at_once = cause, actor_name(actor)[:150], timezone.now(), now
        run.minutes, run.deploy = minutes or run.minutes, deploy and (now or run.deploy)
        run.options = run.options | storable(dict(options or {}))
        run.due = due_time(run, timezone.now())
        run.save()
        if now:
            record(actor, gettext_noop("Training started"), run, workshop=slot.workshop)
            dispatch(run)
        elif not waiting:
            record(actor, gettext_noop("Training booked"), run, workshop=slot.workshop)
    return run


@transaction.atomic
def book_trial(version: Version, actor: Actor) -> Run:
    """Score a version beside the live one, now. Neither is changed."""
    slot = version.slot
    lock(slot)
    folder_of(version)
    if slot.task not in trainers:
        raise InputError("This kind of model cannot be trained here.")
    if live_version(slot) == version:
        raise InputError("%(version)s is the live version.", version=version.name)
    run = runs_of(slot).filter(version=version, state__in=OPEN).first() or Run.objects.create(
        **slot.fields,
        version=version,
        trains=False,
        deploy=False,
        at_once=True,
        due=timezone.now(),
        booked_by=actor_name(actor)[:150],
    )
    dispatch(run)
    return run


@transaction.atomic
def start_now(run: Run, actor: Actor) -> None:
    if Run.objects.filter(pk=run.pk, state=State.BOOKED, at_once=False).update(at_once=True, due=timezone.now()):
        record(actor, gettext_noop("Training started"), run, workshop=run.workshop)
        dispatch(run)
    run.refresh_from_db()
    if not run.is_open:
        raise InputError("This run has already ended.")


@transaction.atomic
def cancel(run: Run, actor: Actor) -> None:
    """A running one notices at its next report of progress, and clears its files itself."""
    lock(run.slot)
    run.refresh_from_db()
    if not Run.objects.filter(pk=run.pk, state__in=OPEN).update(state=State.CANCELLED, ended=timezone.now()):
        raise InputError("This run has already ended.")
    if run.state == State.BOOKED:
        transaction.on_commit(partial(shutil.rmtree, run.folder, ignore_errors=True))
    record(actor, gettext_noop("Training cancelled"), run, workshop=run.workshop)
    run.refresh_from_db()


def due_time(run: Run, now: datetime) -> datetime:
    if run.at_once:
        return run.booked
    return datetime.fromtimestamp(next_period(run.workshop, max(now, run.booked + SETTLE).timestamp()).start, UTC)


def dispatch(run: Run) -> None:
    send(CONDUCT, Queue.TRAIN, {"pk": run.pk}, urgent=run.at_once)
