"""Giving the running engine the limits in force, and its snapshots the operations behind them."""

from twin.engine import Tick
from twin.layout.models import Workshop
from twin.operations.switching import choices
from twin.plan.limits import Limits
from twin.plan.workshop import Plan
from twin.rules.operations import Choice

_chosen: dict[int, dict[str, Choice]] = {}  # by workshop, from the start of a tick to its end


def limits_in_force(workshop: Workshop, plan: Plan, time: float) -> dict[str, Limits]:
    """One indexed read a tick, which waits for no writer. If it fails, the engine takes the strictest limits."""
    if not any(zone.operations for zone in plan.zones):
        return {}
    chosen = _chosen[workshop.pk] = choices(workshop, plan, time)
    return {zone: choice.limits for zone, choice in chosen.items()}


class OperationLabels:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop

    def tick(self, plan: Plan, tick: Tick) -> None:
        chosen = _chosen.pop(self._workshop.pk, {})
        for zone in plan.zones:
            choice = chosen.get(zone.slug)
            operation = zone.operation(choice.operation) if choice and choice.operation else None
            shown = tick.snapshot["zones"][zone.slug]
            shown["operation"], shown["operation_name"] = (
                (operation.slug, operation.name) if operation else (None, None)
            )
