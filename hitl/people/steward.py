"""All that a workshop's person detector does about itself while it runs.

The engine's thread only leaves its ticks here. The clerk's thread looks at pictures and writes rows.
"""

import math
from collections import deque

from hitl.people import reels
from hitl.people.auditing import Auditor
from hitl.people.commissioning import Commissioner
from hitl.people.feeder import Feeder
from hitl.people.models import Tuning
from hitl.people.walks import WalkFrames
from twin.alarms.clerk import Clerk
from twin.alarms.models import Kind
from twin.alarms.raising import close_alarms
from twin.engine import Tick
from twin.layout.models import Workshop
from twin.live.failures import contained
from twin.plan.workshop import Plan

clerk = Clerk("Learning from the cameras")

TICKS_KEPT = 50
BOOKS_EVERY_S = 1.9


class Steward:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._plan = workshop, workshop.plan
        self._ticks: deque[Tick] = deque(maxlen=TICKS_KEPT)
        self._heard: Tick | None = None
        self._tidied: Plan | None = None
        self._tuning, self._booked = Tuning(), -math.inf
        self._feeder, self._walks = Feeder(workshop), WalkFrames(workshop)
        self._commissioner, self._auditor = Commissioner(workshop), Auditor(workshop)
        clerk.jobs[workshop.pk] = self.work

    def tick(self, plan: Plan, tick: Tick) -> None:
        self._plan = plan
        self._ticks.append(tick)

    def close(self) -> None:
        clerk.jobs.pop(self._workshop.pk, None)
        reels.wind(self._workshop.slug, [], 0)

    def work(self) -> None:
        plan, ticks = self._plan, list(self._ticks.copy())
        if not ticks:
            return
        now, counting = ticks[-1].time, [camera.slug for camera in plan.cameras if camera.counts_people]
        pictures = reels.wind(plan.slug, counting, now)
        if books_due := now - self._booked >= BOOKS_EVERY_S:
            self._tuning, self._booked = Tuning.of(self._workshop), now
        for tick in ticks:
            if self._heard is None or tick.time > self._heard.time:
                self._heard = tick
                self._feeder.hear(plan, self._tuning, tick)
        for camera, reel in pictures.items():
            with contained("Asking about a camera's frames"):
                self._feeder.look(camera, reel, ticks)
        if plan is not self._tidied:
            self._forget_all_but(counting)
            self._tidied = plan
        if books_due:
            self._walks.collect(plan, pictures, now)
            self._walks.settle()
            if self._tuning.hourly_samples:
                self._auditor.sample_hourly(pictures, now)
            self._auditor.audit(pictures, self._tuning, now)
            self._commissioner.work(plan, pictures, self._tuning, now)

    def _forget_all_but(self, cameras: list[str]) -> None:
        workshop = self._workshop
        workshop.commissions.exclude(camera__in=cameras).delete()
        workshop.spot_checks.exclude(camera__in=cameras).delete()
        alarms = workshop.alarms.filter(kind=Kind.MISSES_PEOPLE, closed=None).exclude(subject__in=cameras)
        for camera in alarms.values_list("subject", flat=True):
            close_alarms(workshop, Kind.MISSES_PEOPLE, camera)
