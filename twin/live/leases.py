"""The right to run a database's engines and services, which one process has at a time."""

import math
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from django.db import Error as DatabaseFailure
from django.db import connection
from django.db.models import F
from filelock import FileLock, Timeout

from twin.live.connections import IDENTITY, fence
from twin.live.models import Lease
from twin.live.sharing import Newest, store
from twin.live.stores.store import Unavailable

LAPSES_AFTER_S = 3.0
ENDING_S = 0.05
NAME_KEPT_S = 24 * 3600.0

_holder = Newest("lease", str)  # tells one that cannot reach the database that another has taken over


class Claim(Protocol):
    def take(self) -> bool: ...

    def renew(self) -> bool:
        """False once another has it. A database that is away raises instead: no one else can take it then."""

    def is_sure(self) -> bool:
        """From any thread, and without the database: whether to go on with the next tick."""

    def leave(self) -> None:
        """Once all that ran under it has ended."""


def new_claim() -> Claim:
    if connection.vendor == "sqlite":
        return FileClaim(Path(f"{connection.settings_dict['NAME']}.engine.lock"))
    return RowClaim()


class FileClaim:
    """SQLite has one machine, whose kernel frees a lock the moment that its holder dies. It costs no writes."""

    def __init__(self, file: Path) -> None:
        self._lock = FileLock(file, timeout=0, thread_local=False)

    def take(self) -> bool:
        with suppress(Timeout):
            self._lock.acquire()
        return self._lock.is_locked

    def renew(self) -> bool:
        return True

    def is_sure(self) -> bool:
        return True

    def leave(self) -> None:
        self._lock.release(force=True)


class RowClaim:
    """A standby goes by how long it has itself seen the row stand still, so an outage of the database deposes no one.

    The new holder ends the old one's connections, which also frees the rows that a paused one has locked. The fence
    then refuses the old one any new connection.
    """

    def __init__(self) -> None:
        self._mine = Lease.objects.filter(holder=IDENTITY)
        self._seen: tuple[int, float] | None = None  # a beat, and since when
        self._ousted = ""
        self._sure_until = -math.inf

    def take(self) -> bool:
        fence.armed = False
        seen, self._seen = self._seen, None  # any failure starts the wait afresh
        lease, now = Lease.objects.get_or_create(pk=1)[0], time.monotonic()
        if seen is None or seen[0] != lease.beat:
            seen = (lease.beat, now)
        if lease.holder != IDENTITY:
            if lease.holder and now - seen[1] < LAPSES_AFTER_S:
                self._seen = seen
                return False
            self._ousted = lease.holder
            if not Lease.objects.filter(beat=lease.beat).update(holder=IDENTITY, beat=lease.beat + 1):
                return False
        if self._ousted:
            _end_connections(self._ousted)
            self._ousted = ""
        fence.armed, fence.tripped = self.renew(), False
        return fence.armed

    def renew(self) -> bool:
        asked = time.monotonic()
        try:
            if not self._mine.update(beat=F("beat") + 1):
                return False
        except DatabaseFailure:
            if fence.armed and fence.tripped:
                return False
            raise
        self._sure_until = asked + LAPSES_AFTER_S
        with suppress(Unavailable):
            _holder.put("", IDENTITY, NAME_KEPT_S)
        return True

    def is_sure(self) -> bool:
        if time.monotonic() < self._sure_until:
            return True
        return not fence.tripped and _holder.get("") in (None, IDENTITY) and not store.away

    def leave(self) -> None:
        fence.armed = False
        self._mine.update(holder="", beat=F("beat") + 1)


def _end_connections(process: str) -> None:
    """It returns once they are gone, as a commit of theirs may be under way."""
    theirs = "FROM pg_stat_activity WHERE application_name = %s"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pid, pg_terminate_backend(pid) {theirs}", [process])
        left = [pid for pid, _ in cursor.fetchall()]
        while left:
            time.sleep(ENDING_S)
            cursor.execute(f"SELECT pid {theirs} AND pid = ANY(%s)", [process, left])
            left = [pid for (pid,) in cursor.fetchall()]
