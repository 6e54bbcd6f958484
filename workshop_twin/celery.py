"""Celery's side of the jobs. A worker runs them in a child process, which gives all its memory back by ending."""

import logging
import os
import subprocess
import time
import uuid
from datetime import UTC, datetime

from celery.worker import state
from django.conf import settings
from django.db import Error as DatabaseFailure
from django.db import connection

from twin.jobs import claims
from twin.jobs.broker import ATTEND, app, prune_messages
from twin.jobs.models import Queue
from vision.cores import usable_cores
from workshop_twin.priority import stand_back
from workshop_twin.supervisor import spawn

__all__ = ["app"]

logger = logging.getLogger(__name__)

SWEEP_EVERY_S = 10.0
RENEW_EVERY_S = 10.0
LOOK_EVERY_S = 0.25
LINGER_S = {Queue.INFER: 30, Queue.TRAIN: 0}  # how long the child waits for more, with its models loaded
HUNG_AFTER_S = {Queue.INFER: 30 * 60, Queue.TRAIN: 26 * 3600}  # the teacher's download; the longest run

app.conf.beat_schedule = {
    queue: {
        "task": ATTEND,
        "args": [queue],
        "schedule": SWEEP_EVERY_S,
        "last_run_at": datetime.fromtimestamp(0, UTC),  # so the first sweep is at once
        "options": {"queue": queue, "expires": 3 * SWEEP_EVERY_S},
    }
    for queue in Queue.values
}


@app.task(name=ATTEND)
def attend(queue: str) -> None:
    """Called when a job is sent, and by beat, which so finds the jobs whose worker or message was lost."""
    try:
        prune_messages()
        claims.renew(queue)
        claims.sweep(queue)
        while claims.due_jobs(queue).exists() and _run_child(Queue(queue)):
            pass
    except DatabaseFailure as error:
        logger.error("The %s worker cannot use the database: %s", queue, " ".join(str(error).split()))
    finally:
        connection.close()


def _run_child(queue: Queue) -> bool:
    """Whether it ended well."""
    holder = uuid.uuid4().hex
    with spawn("jobs", [queue, f"--holder={holder}", f"--linger={LINGER_S[queue]}"], _threads()) as child:
        try:
            stand_back(child.pid, settings.TWIN_WORK_NICE * (3 if queue == Queue.TRAIN else 2) // 3)
            _watch(child, queue, holder)
        finally:
            child.kill()
    if child.returncode and not _stopping():
        logger.error("The process for %s jobs ended with status %s", queue, child.returncode)
    claims.release(holder, blameless=_stopping())
    return child.returncode == 0 and not _stopping()


def _watch(child: subprocess.Popen[bytes], queue: Queue, holder: str) -> None:
    """Until it ends, hangs or must stop. The worker renews the claims, as a child that stands back may be slow to."""
    job, job_since, renewed_at = None, time.monotonic(), time.monotonic()
    while child.poll() is None and not _stopping() and time.monotonic() - job_since < HUNG_AFTER_S[queue]:
        time.sleep(LOOK_EVERY_S)
        if time.monotonic() - renewed_at >= RENEW_EVERY_S:
            renewed_at = time.monotonic()
            try:
                before, job = job, claims.renew(queue, holder)
            except DatabaseFailure:
                connection.close()
            else:
                job_since = job_since if job and job == before else renewed_at


def _stopping() -> bool:
    return state.should_stop is not None or state.should_terminate is not None


def _threads() -> dict[str, str]:
    """One core is left to the cameras. Threads that spin while they wait for a slowed sibling would waste it."""
    chosen = {"OMP_NUM_THREADS": str(max(1, usable_cores() - 1)), "OMP_WAIT_POLICY": "PASSIVE"}
    return {name: os.environ.get(name, value) for name, value in chosen.items()}
