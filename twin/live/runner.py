"""The thread that steps every workshop's engine, and the threads of the services beside it."""

import threading
import time
from collections.abc import Callable
from functools import partial

from django.db import connection

from twin.layout.models import Workshop
from twin.live import hooks
from twin.live.cameras import arrival
from twin.live.failures import contained
from twin.live.running import RunningWorkshop
from twin.live.snapshots import keep_snapshot

TICK_S = 0.2
IN_STEP_S = 0.025  # how much sooner or later a round may begin
RESTART_AFTER_S = 1.0
STUCK_AFTER_S = 60.0
STOP_WITHIN_S = 5.0
CLOCK_STEP_S = 1.0  # when the clock is set back by more than this, the engines start afresh


class Runner:
    """``publish`` is given each snapshot's workshop and JSON, in the engine's thread.

    Nothing is stepped or published unless ``has_lease`` says so.
    """

    current: "Runner | None" = None

    def __init__(self, publish: Callable[[str, str], None], has_lease: Callable[[], bool] = lambda: True) -> None:
        self._publish, self._has_lease = publish, has_lease
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._workshops: list[Workshop] = []
        self._running: dict[int, RunningWorkshop] = {}
        self._retry_at: dict[int, float] = {}
        self._now = 0.0
        self._round_at = time.monotonic()

    def start(self) -> None:
        Runner.current = self
        self._threads = [threading.Thread(target=self._run, name="engine", daemon=True)]
        for service in hooks.services:
            self._threads.append(threading.Thread(target=partial(self._serve, service), daemon=True))
        for thread in self._threads:
            thread.start()

    def stop(self, within_s: float = STOP_WITHIN_S) -> bool:
        """Whether all its threads have ended."""
        self._stopping.set()
        deadline = time.monotonic() + within_s
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        if ended := not any(thread.is_alive() for thread in self._threads):
            Runner.current = None
        return ended

    @property
    def stuck(self) -> bool:
        return time.monotonic() - self._round_at > STUCK_AFTER_S

    def round(self) -> None:
        """Step each workshop once."""
        self._round_at = time.monotonic()
        if not self._has_lease():
            return
        with contained("Reading the workshops"):  # while the database is away, the known ones run on
            self._workshops = list(Workshop.objects.all())
        if time.time() < self._now - CLOCK_STEP_S:
            self.close()
        for removed in self._running.keys() - {workshop.pk for workshop in self._workshops}:
            self._running.pop(removed).close()
        for workshop in self._workshops:
            if time.monotonic() >= self._retry_at.get(workshop.pk, 0.0):
                with contained(f"The engine of {workshop.slug}"):
                    self._step(workshop)

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close(deposed=not self._has_lease())
        self._now = 0.0

    def _step(self, workshop: Workshop) -> None:
        try:
            if workshop.pk not in self._running:
                self._running[workshop.pk] = RunningWorkshop(workshop)
            running = self._running[workshop.pk]
            running.follow(workshop)
            snapshot = running.step(self._clock).snapshot
            if not self._has_lease():  # it may have been paused in the middle of the step
                return
            text = keep_snapshot(workshop.slug, snapshot)
        except Exception:  # the engine's state cannot be trusted now
            self._retry_at[workshop.pk] = time.monotonic() + RESTART_AFTER_S
            if failed := self._running.pop(workshop.pk, None):
                failed.close(deposed=not self._has_lease())
            raise
        self._publish(workshop.slug, text)

    def _clock(self) -> float:
        self._now = max(self._now, time.time())
        return self._now

    def _run(self) -> None:
        while not self._stopping.is_set():
            arrival.clear()
            self.round()
            self._rest()
        self.close()
        connection.close()

    def _rest(self) -> None:
        """A late round is not made up for, and a short rest always follows, so that requests get their turn.

        The next begins just after a batch of observations, if one comes about then, so those wait for no other.
        """
        self._stopping.wait(max(TICK_S / 10, self._round_at + TICK_S - IN_STEP_S - time.monotonic()))
        slack_s = IN_STEP_S if arrival.is_set() else 0.0
        arrival.clear()
        arrival.wait(max(0.0, self._round_at + TICK_S + slack_s - time.monotonic()))

    def _serve(self, service: hooks.Service) -> None:
        while not self._stopping.is_set():
            with contained(f"The service in {service.__module__}"):
                service(self._stopping)
            self._stopping.wait(RESTART_AFTER_S)
        connection.close()
