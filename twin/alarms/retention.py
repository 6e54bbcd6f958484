"""Deleting evidence when its time is up."""

import threading
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import TypeAlias

from django.utils import timezone

from twin.alarms.models import Evidence
from twin.layout.models import Workshop

Protection: TypeAlias = Callable[[Workshop], Iterable[tuple[float, float]]]

EVERY_S = 600
BATCH = 200  # pictures in one transaction, so that a new alarm never waits long for the database

_protections: list[Protection] = []


def protect(periods_of: Protection) -> None:
    """Keep the evidence of the alarms that overlap these periods of Unix time."""
    _protections.append(periods_of)


def expire_evidence(workshop: Workshop, now: datetime) -> None:
    oldest = now - timedelta(days=workshop.plan.alarm_policy.evidence_days)
    kept = [period for periods_of in _protections for period in periods_of(workshop)]
    old = Evidence.objects.filter(alarm__workshop=workshop, taken__lt=oldest).order_by()
    expired = [
        pk
        for pk, opened, closed in old.values_list("pk", "alarm__opened", "alarm__closed")
        if not any(opened.timestamp() <= end and start <= (closed or now).timestamp() for start, end in kept)
    ]
    for first in range(0, len(expired), BATCH):
        Evidence.objects.filter(pk__in=expired[first : first + BATCH]).delete()


def keep_expiring(stop: threading.Event) -> None:
    while not stop.is_set():
        for workshop in Workshop.objects.all():
            expire_evidence(workshop, timezone.now())
        stop.wait(EVERY_S)
