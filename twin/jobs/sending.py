"""Asking for background work. A job names its function by dotted path, so the sender need not import torch."""

import hashlib
import json
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from twin.jobs.broker import call_worker
from twin.jobs.models import Job, Pulse, Queue

__all__ = ["Queue", "every", "has_worker", "install_periodic", "is_pending", "send"]

SILENT_AFTER = timedelta(minutes=2)

_periodic: dict[str, tuple[Queue, float]] = {}


def send(
    function: str,
    queue: Queue,
    arguments: Mapping[str, object] | None = None,
    *,
    urgent: bool = False,
    at: datetime | None = None,
) -> None:
    """Have a worker call ``function(**arguments)`` once this transaction commits, unless that call already waits.

    It may be called again if it raises or is killed, so it must be idempotent.
    """
    digest, due = _digest(function, arguments), at or timezone.now()
    if waiting := Job.objects.filter(digest=digest, holder="").first():
        sooner = {"due": min(due, waiting.due), "urgent": urgent or waiting.urgent}
        if not Job.objects.filter(pk=waiting.pk, holder="").update(**sooner):  # a worker has just taken it
            waiting = None
    if waiting is None:
        Job.objects.create(
            queue=queue, function=function, arguments=dict(arguments or {}), digest=digest, urgent=urgent, due=due
        )
    transaction.on_commit(partial(call_worker, str(queue)))


def is_pending(function: str, arguments: Mapping[str, object] | None = None) -> bool:
    """Whether this call waits or is being made."""
    return Job.objects.filter(digest=_digest(function, arguments)).exists()


def has_worker(queue: Queue) -> bool:
    return Pulse.objects.filter(queue=queue, at__gt=timezone.now() - SILENT_AFTER).exists()


def every(seconds: float, function: str, queue: Queue) -> None:
    """Call a function again and again, with this pause between. Register it in ``AppConfig.ready``."""
    _periodic[function] = (queue, seconds)


@transaction.atomic
def install_periodic() -> None:
    """Make the rows match what is registered. Each keeps its next time through a restart."""
    periodic = Job.objects.exclude(every_s=None)
    periodic.exclude(function__in=_periodic).delete()
    for function, (queue, seconds) in _periodic.items():
        if not periodic.filter(function=function).update(queue=queue, every_s=seconds):
            due = timezone.now() + timedelta(seconds=seconds)
            Job.objects.create(queue=queue, function=function, digest=_digest(function), due=due, every_s=seconds)


def _digest(function: str, arguments: Mapping[str, object] | None = None) -> str:
    return hashlib.sha256(json.dumps([function, dict(arguments or {})], sort_keys=True).encode()).hexdigest()
