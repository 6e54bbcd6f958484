"""Whether the engines are ticking. A heartbeat vouches for them, not merely for the process."""

import time
from collections.abc import Iterable

from twin.engine import Tick
from twin.layout.models import Workshop
from twin.plan.workshop import Plan

STALLED_AFTER_S = 10.0

last_ticks: dict[int, float] = {}  # by the workshop's id, on the monotonic clock


class Pulse:
    def __init__(self, workshop: Workshop) -> None:
        self.workshop_id = workshop.pk

    def tick(self, plan: Plan, tick: Tick) -> None:
        last_ticks[self.workshop_id] = time.monotonic()


def all_ticking(workshop_ids: Iterable[int]) -> bool:
    """An engine that has not ticked yet has as long to start as a running one has between ticks."""
    now = time.monotonic()
    return all(now - last_ticks.setdefault(pk, now) < STALLED_AFTER_S for pk in workshop_ids)
