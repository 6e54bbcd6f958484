"""Backups that nobody has to ask for."""

import threading
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from twin.jobs.sending import Queue, is_pending, send
from twin.layout.models import Workshop
from twin.system.models import Backup

JOB = "twin.system.tasks.scheduled_backup"
CHECK_EVERY_S = 60.0
RETRY_AFTER = timedelta(hours=1)


def is_due(now: datetime) -> bool:
    """Never for an empty twin: ``restore`` would take its backup for the newest."""
    if not settings.TWIN_BACKUP_DIR or not Workshop.objects.exists():
        return False
    last, every = Backup.objects.first(), timedelta(hours=settings.TWIN_BACKUP_HOURS)
    return last is None or now - last.started >= (every if last.ended and not last.problem else min(every, RETRY_AFTER))


def ask_for_backup() -> None:
    if not is_pending(JOB):
        send(JOB, Queue.TRAIN, urgent=True)


def keep_schedule(stop: threading.Event) -> None:
    while not stop.wait(CHECK_EVERY_S):
        if is_due(timezone.now()):
            ask_for_backup()
