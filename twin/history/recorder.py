"""Records a running engine. Its thread only takes samples; a thread of the recorder's own stores them."""

import logging
import threading
import time
from collections import deque
from zoneinfo import ZoneInfo

from django.db import Error, connection, transaction

from twin.engine import Tick
from twin.history.ledger import Ledger
from twin.history.models import LastSeen
from twin.history.muster import last_seen
from twin.history.periods import checked_period, day_of, midnight
from twin.history.recording import Recording
from twin.history.sampling import sample
from twin.history.sightings import Areas, Count, Sightings, worth_telling
from twin.history.store import write_history
from twin.layout.models import Workshop
from twin.plan.workshop import Plan
from twin.rules.findings import Crossing, Stay
from twin.snapshots import LineCounts

logger = logging.getLogger(__name__)

FLUSH_S = 2.0  # what a crash can lose
BACKLOG_S = 3600  # held while the database is away; older seconds become a gap
BATCH_S = 120  # stored in one transaction, so that catching up keeps no alarm waiting


class Recorder:
    def __init__(self, workshop: Workshop, now: float) -> None:
        self._workshop = workshop
        self._areas = Areas(workshop.plan)
        self._sightings = Sightings(last_seen(workshop))
        self._second: int | None = None
        self._stays: list[Stay] = []
        self._crossings: list[Crossing] = []
        self._waiting: deque[tuple[int, Recording]] = deque(maxlen=BACKLOG_S)
        self._batch: list[tuple[int, Recording]] = []
        self._day = day_of(now, workshop.tzinfo)
        self._lines = _crossed_today(workshop, now)

    def tick(self, plan: Plan, tick: Tick) -> None:
        self._stays += tick.judgement.stays
        self._crossings += tick.judgement.crossings
        if int(tick.time) != self._second:
            self._take_sample(plan, tick)
        for crossing in tick.judgement.crossings:
            counts = self._lines.setdefault(crossing.line, LineCounts(forward=0, backward=0))
            counts["forward" if crossing.forward else "backward"] += 1
        none = LineCounts(forward=0, backward=0)
        tick.snapshot["lines"] = {line.slug: self._lines.get(line.slug, none).copy() for line in plan.lines}
        for slug, zone in tick.snapshot["zones"].items():
            memory = self._sightings.memories.get(slug)
            if earlier := worth_telling(memory, Count(zone["count"], zone["covered"]), tick.time):
                zone["last_count"], zone["last_seen"] = earlier[-1]["count"], earlier[-1]["time"]

    def _take_sample(self, plan: Plan, tick: Tick) -> None:
        if plan is not self._areas.plan:
            self._areas = Areas(plan)
        if (day := day_of(tick.time, ZoneInfo(plan.time_zone))) != self._day:
            self._day, self._lines = day, {}
        shares = {slug: zone.seen_share for slug, zone in tick.judgement.zones.items()}
        self._sightings.update(self._areas, tick.snapshot, shares)
        self._second = int(tick.time)
        self._waiting.append((self._second, sample(tick.snapshot, self._stays, self._crossings)))
        self._stays, self._crossings = [], []

    def flush(self) -> None:
        """If the database fails, what was not stored is kept for the next call."""
        while self._batch or self._waiting:
            self._batch = self._batch or [self._waiting.popleft() for _ in range(min(len(self._waiting), BATCH_S))]
            seconds = dict(reversed(self._batch))  # a clock that is set back repeats seconds: the first stands
            with transaction.atomic():
                write_history(self._workshop, [(0, Recording.join(seconds.items()))])
                LastSeen.objects.update_or_create(workshop=self._workshop, defaults={"areas": self._sightings.memories})
            self._batch = []


class RunningRecorder(Recorder):
    def __init__(self, workshop: Workshop) -> None:
        super().__init__(workshop, time.time())
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._store, name=f"history of {workshop.slug}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _store(self) -> None:
        failing = closing = False
        while not closing:
            closing = self._closing.wait(FLUSH_S)
            try:
                self.flush()
                failing = False
            except Exception as error:  # whatever it was, recording must go on
                if not isinstance(error, Error):
                    self._batch = []
                if not failing and not closing:
                    logger.exception("The history of %s cannot be stored.", self._workshop.slug)
                failing = True
                connection.close()
        connection.close()


def _crossed_today(workshop: Workshop, now: float) -> dict[str, LineCounts]:
    today = checked_period(midnight(day_of(now, workshop.tzinfo), workshop.tzinfo), now + 1)
    totals = Ledger(workshop, [today], now).over([today])
    crossed = {line.slug: totals.line(line.slug) for line in workshop.plan.lines}
    return {
        slug: LineCounts(forward=some["forward"] or 0, backward=some["backward"] or 0) for slug, some in crossed.items()
    }
