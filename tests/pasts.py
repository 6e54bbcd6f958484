"""Known pasts for the hall of ``tests.workshops``."""

import datetime as dt
from zoneinfo import ZoneInfo

import numpy as np

from twin.history.bulk import record_walks
from twin.history.store import write_history

AISLE = (6.0, 7.0)  # in no zone


def unix(text, zone="Asia/Shanghai"):
    return int(dt.datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp())


def scenes(*parts):
    """Walks from (seconds, positions) pairs. The first position is always the same person's, and so on."""
    xy = np.full((sum(seconds for seconds, _ in parts), max(len(people) for _, people in parts), 2), np.nan)
    start = 0
    for seconds, people in parts:
        xy[start : start + seconds, : len(people)] = np.reshape(people, (-1, 2))
        start += seconds
    return xy


def remember(workshop, start, *parts, **options):
    recorded = record_walks(workshop.plan, scenes(*parts), **options)
    write_history(workshop, [(start, recorded.recording)])
    return recorded


def remember_hours(workshop, start, hours, people):
    hour = record_walks(workshop.plan, scenes((3600, people))).recording
    write_history(workshop, [(start + 3600 * later, hour) for later in range(hours)])


def raise_alarm(workshop, opened, lasted_s=10, wait_s=None, **fields):
    at = dt.datetime.fromtimestamp(opened, dt.UTC)
    return workshop.alarms.create(
        **{"kind": "max_people", "subject": "press", "name": "Press", "peak": 3, "limit": 2, **fields},
        opened=at,
        closed=at + dt.timedelta(seconds=lasted_s),
        acknowledged=None if wait_s is None else at + dt.timedelta(seconds=wait_s),
    )
