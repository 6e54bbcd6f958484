"""Taking jobs and giving them back. A claim is one conditional UPDATE, and lapses unless it is renewed."""

import logging
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from twin.jobs.models import Job, Pulse

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=45)
RETRY_AFTER = timedelta(seconds=20)  # times the attempts so far
MOST_ATTEMPTS = 3


def due_jobs(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(queue=queue, holder="", due__lte=timezone.now()).order_by("-urgent", "due", "pk")


def claim(queue: str, holder: str) -> Job | None:
    while job := due_jobs(queue).first():
        job.holder, job.attempts = holder, job.attempts + 1
        free = Job.objects.filter(pk=job.pk, holder="")
        if free.update(holder=holder, held_until=timezone.now() + LEASE, attempts=job.attempts):
            return job
    return None


def perform(job: Job) -> None:
    """Make the call. What it raises is passed on, after the job has been set to be tried again."""
    try:
        import_string(job.function)(**job.arguments)
    except Exception:
        _give_back(job, RETRY_AFTER * job.attempts)
        raise
    _close(job)


def renew(queue: str, holder: str | None = None) -> int | None:
    """The queue has a worker, and the holder is still at work. It returns the id of the job that is held."""
    now = timezone.now()
    Pulse.objects.bulk_create([Pulse(queue, now)], update_conflicts=True, update_fields=["at"], unique_fields=["queue"])
    held = Job.objects.filter(queue=queue, holder=holder)
    return held.values_list("pk", flat=True).first() if holder and held.update(held_until=now + LEASE) else None


def release(holder: str, *, blameless: bool = False) -> None:
    """Free the job of a process that has ended. One that was stopped on purpose costs the job no attempt."""
    held = Job.objects.filter(holder=holder)
    if blameless:
        held.update(holder="", held_until=None, attempts=F("attempts") - 1)
    for job in held:
        _give_back(job, timedelta())


def sweep(queue: str) -> None:
    """Free the jobs of workers that died."""
    for job in Job.objects.filter(queue=queue, held_until__lt=timezone.now()):
        _give_back(job, timedelta())


def _give_back(job: Job, delay: timedelta) -> None:
    if job.attempts >= MOST_ATTEMPTS:
        logger.error("Gave up on %s after %s attempts", job, job.attempts)
        _close(job)
    else:
        _held(job).update(holder="", held_until=None, due=timezone.now() + delay if delay else job.due)


def _close(job: Job) -> None:
    if job.every_s is None:
        _held(job).delete()
    else:
        due = timezone.now() + timedelta(seconds=job.every_s)
        _held(job).update(holder="", held_until=None, attempts=0, urgent=False, due=due)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, holder=job.holder)
