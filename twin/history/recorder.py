"""Records a running engine. Its thread only takes samples; a service beside it stores them."""

import datetime as dt
import threading
from collections import deque
from weakref import WeakValueDictionary

from django.db import transaction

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
from twin.live.failures import contained
from twin.plan.workshop import Plan
from twin.rules.findings import Crossing, Stay
from twin.snapshots import LineCounts

FLUSH_S = 2.0  # what a crash can lose
BACKLOG_S = 3600  # held while the database is away; older seconds become a gap
BATCH_S = 120  # stored in one transaction, so that catching up keeps no alarm waiting


class Recorder:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._areas = Areas(workshop.plan)
        self._sightings = Sightings(last_seen(workshop))
        self._second = 0
        self._stays: list[Stay] = []
        self._crossings: list[Crossing] = []
        self._waiting: deque[tuple[int, Recording]] = deque(maxlen=BACKLOG_S)
        self._batch: list[tuple[int, Recording]] = []
        self._flushing = threading.Lock()
        self._day: dt.date | None = None
        self._lines: dict[str, LineCounts] = {}
        recorders[workshop.pk] = self

    def tick(self, plan: Plan, tick: Tick) -> None:
        self._stays += tick.judgement.stays
        self._crossings += tick.judgement.crossings
        if int(tick.time) > self._second:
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
        if (day := day_of(tick.time, self._workshop.tzinfo)) != self._day:
            starting, self._day, self._lines = self._day is None, day, {}
            if starting and plan.lines:
                self._lines = _crossed_today(self._workshop, tick.time)
        shares = {slug: zone.seen_share for slug, zone in tick.judgement.zones.items()}
        self._sightings.update(self._areas, tick.snapshot, shares)
        self._second = int(tick.time)
        self._waiting.append((self._second, sample(tick.snapshot, self._stays, self._crossings)))
        self._stays, self._crossings = [], []

    def flush(self) -> None:
        """If the database fails, what was not stored is kept for the next call."""
        with self._flushing:
            while self._batch or self._waiting:
                self._batch = self._batch or [self._waiting.popleft() for _ in range(min(len(self._waiting), BATCH_S))]
                with transaction.atomic():
                    write_history(self._workshop, [(0, Recording.join(self._batch))])
                    LastSeen.objects.update_or_create(
                        workshop=self._workshop, defaults={"areas": self._sightings.memories}
                    )
                self._batch = []

    def close(self) -> None:
        recorders.pop(self._workshop.pk, None)
        if Workshop.objects.filter(pk=self._workshop.pk).exists():
            self.flush()


recorders: WeakValueDictionary[int, Recorder] = WeakValueDictionary()  # by workshop


def keep_storing(stop: threading.Event) -> None:
    while not stop.wait(FLUSH_S):
        for recorder in list(recorders.values()):
            with contained("Storing history"):
                recorder.flush()


def _crossed_today(workshop: Workshop, now: float) -> dict[str, LineCounts]:
    today = checked_period(midnight(day_of(now, workshop.tzinfo), workshop.tzinfo), now + 1)
    totals = Ledger(workshop, [today], now).over([today])
    crossed = {line.slug: totals.line(line.slug) for line in workshop.plan.lines}
    return {
        slug: LineCounts(forward=some["forward"] or 0, backward=some["backward"] or 0) for slug, some in crossed.items()
    }
