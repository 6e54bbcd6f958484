"""Chores beside the engine: silent edges, alarms that have been seen to, and what has been kept long enough."""

import math
import threading
import time
from typing import Any

from django.db import close_old_connections
from django.db.models import QuerySet

from twin.workstations.deviations import close_attended_alarms
from twin.workstations.models import Bench
from twin.workstations.reports import notice_silences

ROUND_S = 1.0
EXPIRE_EVERY_S = 3600.0
DAY_S = 86_400
TIMELINE_DAYS = 30
BATCH = 500  # rows in one transaction, so that an alarm never waits long for the database


def keep_up(stop: threading.Event) -> None:
    expired = -math.inf
    while not stop.wait(ROUND_S):
        close_old_connections()
        notice_silences(time.time())
        close_attended_alarms()
        if time.monotonic() - expired > EXPIRE_EVERY_S:
            expired = time.monotonic()
            expire(time.time())


def expire(now: float) -> None:
    for bench in Bench.objects.all():
        oldest = now - bench.keep_days * DAY_S
        _delete(bench.spans.filter(end__lt=max(oldest, now - TIMELINE_DAYS * DAY_S), open=False))
        _delete(bench.cycles.filter(start__lt=oldest, end__lt=oldest))
        _delete(bench.deviations.filter(time__lt=oldest, cycle=None))


def _delete(rows: QuerySet[Any]) -> None:
    while batch := list(rows.values_list("pk", flat=True)[:BATCH]):
        rows.model.objects.filter(pk__in=batch).delete()
