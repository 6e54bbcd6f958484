"""Beside the engine: marks zones verified or not, notices moved cameras, and records the tests in progress.

The engine's thread only follows the walker. The clerk's thread reads and writes the rows, however long that takes.
"""

import math
import threading

from django.db import transaction
from django.utils.translation import gettext_noop

from twin.accounts.audit import record
from twin.alarms.clerk import Clerk
from twin.engine import Tick
from twin.layout.models import Workshop
from twin.plan.workshop import Plan
from twin.walktests.basis import Setup, sources_of
from twin.walktests.following import Follower, Record
from twin.walktests.models import Pose, Step
from twin.walktests.verification import standings

SYNC_S = 1.0  # the pages may be served by another process, so the database is the only go-between
PATIENCE_S = 1.5  # a detector skips a frame now and then; that is no loss
PATIENCE_FRAMES = 2.5

clerk = Clerk("Recording walk tests")


class WalkTestListener:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._plan, self._time = workshop, workshop.plan, -math.inf
        self._setup: Setup | None = None
        self._synced = -math.inf
        self._synced_plan: Plan | None = None
        self._moved: frozenset[str] = frozenset()  # now
        self._newly_moved: set[str] = set()  # until their tests have been voided, however soon they are back
        self._verified: frozenset[str] = frozenset()
        self._running: dict[int, tuple[Step, Follower]] = {}
        self._following = threading.Lock()
        clerk.jobs[workshop.pk] = self.work

    def tick(self, plan: Plan, tick: Tick) -> None:
        moved = frozenset(slug for slug, camera in tick.snapshot["cameras"].items() if camera["status"] == "moved")
        self._newly_moved.update(moved - self._moved)
        self._plan, self._time, self._moved = plan, tick.time, moved
        for zone in tick.snapshot["zones"].values():
            zone["verified"] = False  # and so it stays, should the database fail below
        if not clerk.on_duty:
            self.work()
        if self._behind():
            clerk.wake()
        else:
            for slug, zone in tick.snapshot["zones"].items():
                zone["verified"] = slug in self._verified
        with self._following:
            for step, follower in self._running.values():
                if tick.time < step.ends:
                    follower.follow(tick.time, tick.xy, tick.unseen_s, recording=tick.time >= step.starts)

    def close(self) -> None:
        clerk.jobs.pop(self._workshop.pk, None)

    def work(self) -> None:
        if self._time > -math.inf and (self._behind() or abs(self._time - self._synced) >= SYNC_S):
            try:
                self._sync(self._plan, self._newly_moved | self._moved, self._time)
            except Exception:
                self._verified = frozenset()
                raise

    def _behind(self) -> bool:
        return self._synced_plan is not self._plan or bool(self._newly_moved)

    def _sync(self, plan: Plan, moved: set[str], now: float) -> None:
        sources = sources_of(self._workshop)
        if self._setup is None or self._setup.plan is not plan or self._setup.sources != sources:
            self._setup = Setup(plan, sources)
        if moved:
            self._void_tests(plan, moved)
        zones = standings(self._workshop, self._setup)
        self._verified = frozenset(slug for slug, standing in zones.items() if standing.verified)
        self._newly_moved.difference_update(moved)
        self._synced_plan = plan
        with self._following:
            records = {pk: follower.record.model_dump(mode="json") for pk, (_, follower) in self._running.items()}
        for pk, noted in records.items():
            Step.objects.filter(pk=pk).update(record=noted)
        steps = Step.objects.filter(test__workshop=self._workshop, ends__gt=now).select_related("test")
        self._running = {
            step.pk: (step, self._running[step.pk][1] if step.pk in self._running else _follower(step, self._setup))
            for step in steps
            if step.test.zone in self._setup.zones
        }
        self._synced = now

    def _void_tests(self, plan: Plan, moved: set[str]) -> None:
        """For good: a camera that is knocked and pushed back does not look just where it did."""
        names = {zone.slug: zone.name for zone in plan.zones}
        for test in self._workshop.walk_tests.filter(lapse="", superseded=False):
            if culprits := sorted(moved & set(test.basis["cameras"])):
                test.lapse, test.lapse_subject = "moved", test.basis["cameras"][culprits[0]]["name"]
                with transaction.atomic():
                    self._workshop.walk_tests.filter(pk=test.pk).update(lapse="moved", lapse_subject=test.lapse_subject)
                    if test.signed:
                        action = gettext_noop("Zone unverified by a moved camera")
                        change = {gettext_noop("camera"): (None, test.lapse_subject)}
                        record(None, action, names.get(test.zone, test.zone), change, self._workshop)


def _follower(step: Step, setup: Setup) -> Follower:
    rates = [camera.fps for camera in setup.plan.cameras if camera.slug in step.test.basis["cameras"]]
    return Follower(
        setup.zones[step.test.zone].polygon,
        Record.model_validate(step.record),
        staying=step.pose != Pose.WALK,
        patience_s=max([PATIENCE_S, *(PATIENCE_FRAMES / fps for fps in rates)]),
    )
