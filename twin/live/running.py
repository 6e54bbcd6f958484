"""One workshop's engine, with the listeners that later apps attach to it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager

from twin.engine import Engine, Tick
from twin.layout.models import Workshop
from twin.live import hooks
from twin.live.cameras import forget_cameras, take_waiting
from twin.live.failures import contained
from twin.live.snapshots import forget_snapshot
from twin.plan.limits import Limits
from twin.rules.operations import strictest

CATCH_UP_S = 3.0  # of what came while no engine ran: enough to find everyone, and quick to read


class RunningWorkshop:
    """``guard`` surrounds each call to another app, so that, say, a full disk in history cannot stop the alarms."""

    def __init__(self, workshop: Workshop, guard: Callable[[str], AbstractContextManager[object]] = contained) -> None:
        self.workshop = workshop
        self.engine = Engine(workshop.plan)
        self.version = workshop.version
        self._guard = guard
        self._starting = True
        self._listeners: dict[hooks.ListenerFactory, hooks.Listener] = {}

    def follow(self, newest: Workshop) -> None:
        """Take up the newest plan, if it is another."""
        if newest.version == self.version:
            return
        old, plan = self.engine.plan, newest.plan
        self.engine.replan(plan)
        forget_cameras(plan.slug, {camera.slug for camera in old.cameras} - {camera.slug for camera in plan.cameras})
        for field in Workshop._meta.concrete_fields:  # in place, because listeners hold this object
            setattr(self.workshop, field.attname, getattr(newest, field.attname))
        self.version = newest.version

    def step(self, clock: Callable[[], float]) -> Tick:
        plan = self.engine.plan
        waiting = take_waiting(plan.slug, (camera.slug for camera in plan.cameras))
        if self._starting:
            waiting, self._starting = [each for each in waiting if each[0] >= waiting[-1][0] - CATCH_UP_S], False
        now = clock()  # read after them, so that only another machine's clock can put an arrival later
        for arrived, observation in waiting:
            with self._guard(f"Reading camera {observation.camera} of {plan.slug}"):
                if arrived > now:
                    observation = observation.model_copy(update={"time": observation.time - (arrived - now)})
                self.engine.observe(observation, min(arrived, now))
        for factory in hooks.listener_factories:
            with self._guard(f"{factory.__module__} in {plan.slug}"):
                if factory not in self._listeners:
                    self._listeners[factory] = factory(self.workshop)
                getattr(self._listeners[factory], "prepare", lambda *_: None)(self.engine, now)
        tick = self.engine.step(now, self._limits(now))
        tick.snapshot["plan_version"] = self.version
        for factory in hooks.listener_factories:
            with self._guard(f"{factory.__module__} in {plan.slug}"):
                if factory in self._listeners:
                    self._listeners[factory].tick(plan, tick)
        return tick

    def close(self, *, deposed: bool = False) -> None:
        """What is shared is its successor's, once it is deposed."""
        plan = self.engine.plan
        if not deposed:
            forget_snapshot(plan.slug)
            forget_cameras(plan.slug, (camera.slug for camera in plan.cameras))
        while self._listeners:
            _, listener = self._listeners.popitem()
            with self._guard(f"Closing {type(listener).__module__} in {plan.slug}"):
                getattr(listener, "close", lambda: None)()

    def _limits(self, now: float) -> Mapping[str, Limits] | None:
        plan = self.engine.plan
        with self._guard(f"Finding the limits in force in {plan.slug}"):
            return hooks.limits_source(self.workshop, plan, now) if hooks.limits_source else None
        return {zone.slug: strictest([zone, *zone.operations]) for zone in plan.zones}  # anything may be going on
