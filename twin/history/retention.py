"""Deleting history: when its time is up, or early when space runs out. Nothing here touches any other record."""

import logging
import shutil
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db import close_old_connections, connection, transaction
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.history.models import Chunk, Day, GuardAction, Hour, Lock, Retention
from twin.history.recording import DAY_S, HOUR_S
from twin.history.store import roll_day, roll_stale_hours
from vision.errors import InputError

logger = logging.getLogger(__name__)

GB = 2**30
ROUND_S = 60.0
SETTLE_S = 10  # after an hour's end, for its last seconds to arrive
SPARED_S = DAY_S  # the guard leaves the latest positions: they are small, and the likeliest to be needed
SETTINGS = ("positions_days", "totals_days", "max_history_gb", "min_free_gb")
MOST_ACTIONS = 100
VACUUM_PAGES = 2000  # in one transaction


def retention() -> Retention:
    return Retention.objects.filter(pk=1).first() or Retention(pk=1)


@transaction.atomic
def set_retention(values: Mapping[str, float], actor: Actor) -> Retention:
    settings = retention()
    changes = {name: (getattr(settings, name), values[name]) for name in SETTINGS if name in values}
    for name, (_, value) in changes.items():
        setattr(settings, name, value)
    if settings.totals_days < settings.positions_days:
        raise InputError("Report figures must be kept at least as long as replays.")
    settings.save()
    record(actor, gettext_noop("Storage settings changed"), gettext_noop("Storage"), changes)
    return settings


def keep_house(stop: threading.Event) -> None:
    while not stop.is_set():
        close_old_connections()
        roll_stale_hours(time.time() - SETTLE_S)
        expire(time.time())
        guard(time.time(), database_free_bytes())
        stop.wait(ROUND_S)


def expire(now: float) -> None:
    settings = retention()
    old = _unlocked(now - settings.positions_days * DAY_S).filter(chunk_bytes__gt=0)
    _delete_positions(list(old))
    too_old = list(_unlocked(now - settings.totals_days * DAY_S).filter(chunk_bytes=0))
    for hour in too_old:
        with transaction.atomic():
            hour.delete()
            roll_day(hour.workshop, hour.start - hour.start % DAY_S)


def guard(now: float, free: int | None) -> GuardAction | None:
    """Delete the oldest positions until history is within its size and the disk has its reserve."""
    settings = retention()
    lacking = 0 if free is None else settings.min_free_gb * GB - free
    wanted = max(lacking, history_bytes() - settings.max_history_gb * GB)
    if wanted <= 0:
        return None
    chosen, planned = [], 0
    for hour in _unlocked(now - SPARED_S).filter(chunk_bytes__gt=0):
        if planned >= wanted:
            break
        chosen.append(hour)
        planned += hour.chunk_bytes
    hours, freed = _delete_positions(chosen)
    action = GuardAction(disk_low=lacking > 0, hours=hours, freed_bytes=freed, enough=freed >= wanted)
    last = GuardAction.objects.first()
    if hours or last is None or last.enough or now - last.time.timestamp() > DAY_S:
        logger.warning("Space is short: the oldest %s hours of replays were deleted early.", hours)
        action.save()
        GuardAction.objects.filter(pk__lte=action.pk - MOST_ACTIONS).delete()
    return action


def history_bytes() -> int:
    return Day.objects.aggregate(size=Sum("size_bytes"))["size"] or 0


def database_free_bytes() -> int | None:
    """None for a server's disk, which cannot be seen from here, and to which deleting would give nothing back."""
    file = Path(connection.settings_dict["NAME"])
    return shutil.disk_usage(file.parent).free if connection.vendor == "sqlite" and file.is_file() else None


def _unlocked(ended_by: float) -> QuerySet[Hour]:
    locks = Lock.objects.filter(
        workshop=OuterRef("workshop"), start__lt=OuterRef("start") + HOUR_S, end__gt=OuterRef("start")
    )
    hours = Hour.objects.filter(~Exists(locks), stale=False, start__lte=ended_by - HOUR_S)
    return hours.select_related("workshop").defer("tally", "heat", "runs").order_by("start")


def _delete_positions(hours: Sequence[Hour]) -> tuple[int, int]:
    """An hour a transaction, so that no alarm waits to be stored. Returns the hours and bytes deleted."""
    deleted = []
    for hour in hours:
        with transaction.atomic():
            # Asked again, as someone may have locked it meanwhile.
            if _unlocked(hour.start + HOUR_S).filter(pk=hour.pk).update(chunk_bytes=0):
                minutes = Chunk.objects.filter(start__gte=hour.start, start__lt=hour.start + HOUR_S)
                minutes.filter(workshop=hour.workshop).delete()
                deleted.append(hour)
    for workshop, day in {(hour.workshop, hour.start - hour.start % DAY_S) for hour in deleted}:
        roll_day(workshop, day)
    if deleted and connection.vendor == "sqlite" and not connection.in_atomic_block:
        _shrink_file()
    return len(deleted), sum(hour.chunk_bytes for hour in deleted)


def _shrink_file() -> None:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA freelist_count")
        for _ in range(0, cursor.fetchone()[0], VACUUM_PAGES):
            # As a script, because Python's execute() steps this pragma once, which frees one page.
            connection.connection.executescript(f"PRAGMA incremental_vacuum({VACUUM_PAGES})")
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
