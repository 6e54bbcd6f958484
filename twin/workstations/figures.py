"""A workstation's timeline, utilisation and cycle times."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from django.db.models import Count, F, Q, Sum, Value
from django.db.models.functions import Greatest, Least
from pydantic import BaseModel

from twin.layout.models import Workshop
from twin.workstations.models import Bench, Cycle, Deviation, Outcome, Span
from twin.workstations.procedures import LONGEST_S

MOST_SPANS = 5000
MOST_TIMED_CYCLES = 2000  # the newest of a period stand for it


class Stretch(BaseModel):
    kind: Literal["seen", "action", "gesture"]
    name: str
    start: float
    end: float
    confidence: float


class Timeline(BaseModel):
    start: float
    end: float
    spans: list[Stretch]  # outside those of the kind "seen", nothing is known


class Spread(BaseModel):
    count: int
    median_s: float
    p10_s: float
    p90_s: float


class StepFigures(BaseModel):
    action: str
    time: Spread | None  # within a cycle, over all its repetitions
    deviations: int


class Figures(BaseModel):
    start: float
    end: float
    seen_share: float
    utilisation: float | None  # the share of the time seen that was not idle
    cycles: dict[str, int]  # by outcome
    cycle_time: Spread | None  # of those that went by the procedure
    deviations: int
    steps: list[StepFigures]


class Summary(NamedTuple):
    utilisation: float | None
    cycles: int
    deviations: int


def timeline(bench: Bench, start: float, end: float) -> Timeline:
    """Each kind is asked for apart, so that an old period is found as quickly as the newest."""
    spans = []
    for kind in Span.Kind:
        earliest = 0 if kind == Span.Kind.SEEN else start - LONGEST_S
        rows = bench.spans.filter(kind=kind, start__range=(earliest, end), end__gte=start).order_by("-start")
        spans += [Stretch(**row) for row in rows.values(*Stretch.model_fields)[:MOST_SPANS]]
    return Timeline(start=start, end=end, spans=sorted(spans, key=lambda span: span.start))


def figures(bench: Bench, start: float, end: float) -> Figures:
    seconds = _seconds([bench], start, end)[bench.pk]
    cycles = bench.cycles.filter(start__gte=start, start__lt=end, end__isnull=False)
    cycle_times, step_times = [], defaultdict(list)
    newest = cycles.order_by("-start").values_list("outcome", "start", "end", "steps")[:MOST_TIMED_CYCLES]
    for outcome, began, ended, steps in newest:
        if outcome == Outcome.COMPLETE and ended:
            cycle_times.append(ended - began)
        for place, step in enumerate(steps):
            if step["state"] == "done":
                step_times[place, step["action"]].append(step["seconds"])
    deviations = bench.deviations.filter(time__gte=start, time__lt=end).values_list("place", "action")
    deviated = Counter({(place, action): count for place, action, count in deviations.annotate(count=Count("pk"))})
    return Figures(
        start=start,
        end=end,
        seen_share=min(1.0, seconds.get(Span.Kind.SEEN, 0.0) / (end - start)),
        utilisation=_utilisation(seconds),
        cycles=dict(cycles.values_list("outcome").annotate(count=Count("pk"))),
        cycle_time=_spread(cycle_times),
        deviations=deviated.total(),
        steps=[
            StepFigures(action=key[1], time=_spread(step_times[key]), deviations=deviated[key])
            for key in enumerate(step.action for step in bench.procedure.steps)
        ],
    )


def overview(workshop: Workshop, start: float, end: float) -> dict[str, Summary]:
    """Of each workstation that has a camera."""
    benches = list(workshop.benches.exclude(camera=""))
    seconds = _seconds(benches, start, end)
    cycles = Cycle.objects.filter(bench__in=benches, start__gte=start, start__lt=end, end__isnull=False)
    deviations = Deviation.objects.filter(bench__in=benches, time__gte=start, time__lt=end)
    ended = dict(cycles.values_list("bench").annotate(count=Count("pk")))
    deviated = dict(deviations.values_list("bench").annotate(count=Count("pk")))
    return {
        bench.slug: Summary(_utilisation(seconds[bench.pk]), ended.get(bench.pk, 0), deviated.get(bench.pk, 0))
        for bench in benches
    }


def _seconds(benches: Sequence[Bench], start: float, end: float) -> dict[int, dict[str, float]]:
    """By bench and kind of span."""
    within = Least(F("end"), Value(end)) - Greatest(F("start"), Value(start))
    # Grouped by kind, the database would read every span that is kept, in the order of that index.
    sums = {kind: Sum(within, filter=Q(kind=kind, start__lt=end), default=0.0) for kind in Span.Kind.values}
    rows = Span.objects.filter(bench__in=benches, end__gt=start).values("bench").annotate(**sums)
    return defaultdict(
        dict, {bench: dict(zip(sums, row, strict=True)) for bench, *row in rows.values_list("bench", *sums)}
    )


def _utilisation(seconds: dict[str, float]) -> float | None:
    """Actions and gestures are two accounts of the same work, so they are not added up."""
    busy_s = max(seconds.get(kind, 0.0) for kind in (Span.Kind.ACTION, Span.Kind.GESTURE))
    return min(1.0, busy_s / seen_s) if (seen_s := seconds.get(Span.Kind.SEEN)) else None


def _spread(seconds: Sequence[float]) -> Spread | None:
    if not seconds:
        return None
    low, median, high = np.percentile(seconds, [10, 50, 90]).round(2).tolist()
    return Spread(count=len(seconds), median_s=median, p10_s=low, p90_s=high)
