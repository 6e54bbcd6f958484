"""Yield, the Pareto and the p-chart, all from the tallies."""

import datetime as dt
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext
from pydantic import BaseModel, Field, computed_field

from inspection.quality.classes import title_of
from inspection.quality.control import Signal, control_chart
from inspection.quality.models import Tally, Verdict
from inspection.quality.selection import Selection
from inspection.quality.tallies import DAY, HOUR
from twin.layout.models import Workshop
from vision.inspection.results import GOOD

USUAL_DAYS = 7  # which is also the longest period that is shown by the hour
FILTERS = ("product", "station", "shift", "first_day", "last_day")
DEFECTIVE = Q(verdict=Verdict.FAIL) | Q(concession=True)
SUMS = {
    "passed": Sum("count", filter=Q(verdict=Verdict.PASS, concession=False), default=0),
    "conceded": Sum("count", filter=Q(concession=True), default=0),
    "failed": Sum("count", filter=Q(verdict=Verdict.FAIL), default=0),
    "pending": Sum("count", filter=Q(verdict=Verdict.REVIEW), default=0),
}


class Counts(BaseModel):
    passed: int
    conceded: int
    failed: int
    pending: int

    @property
    def inspected(self) -> int:
        return self.passed + self.defective + self.pending

    @property
    def defective(self) -> int:
        return self.conceded + self.failed

    @computed_field(description="The yield: of those decided, the share that passed with no concession.")  # type: ignore[prop-decorator]
    @property
    def pass_rate(self) -> float | None:
        return self.passed / (self.passed + self.defective) if self.passed or self.defective else None


class Group(Counts):
    start: int = Field(description="Unix time.")
    lower: float | None = None
    upper: float | None = Field(None, description="The p-chart's limit for the share that is defective.")
    signal: Signal = ""


class Cause(BaseModel):
    label: str
    title: str
    count: int
    share: float
    cumulative: float


class Figures(BaseModel):
    start: int
    end: int
    step_hours: int
    totals: Counts
    groups: list[Group]
    centre: float | None = Field(description="The p-chart's centre line; null while there are too few groups.")
    pareto: list[Cause]


def period_of(workshop: Workshop, asked: Mapping[str, Any], days: int = USUAL_DAYS) -> Selection:
    """With no dates, the days up to and including today."""
    given = {name: asked[name] for name in FILTERS if asked.get(name)}
    dates = Selection(workshop, given)
    if dates.is_valid():
        last = dates.cleaned_data["last_day"] or timezone.localdate(timezone=workshop.tzinfo)
        given = {"first_day": str(last - dt.timedelta(days=days - 1)), "last_day": str(last)} | given
    return Selection(workshop, given)


def totals_of(tallies: QuerySet[Tally]) -> Counts:
    return Counts(**tallies.aggregate(**SUMS))


def charted(tallies: QuerySet[Tally]) -> tuple[list[Group], float | None]:
    """Parts that still wait count as inspected and not as defective, so a backlog of passes raises no alarm."""
    groups = [Group.model_validate(row) for row in tallies.values("start").annotate(**SUMS).order_by("start")]
    chart = control_chart([each.defective for each in groups], [each.inspected for each in groups])
    if chart is None:
        return groups, None
    for group, lower, upper, signal in zip(groups, chart.lower, chart.upper, chart.signals, strict=True):
        group.lower, group.upper, group.signal = lower, upper, signal
    return groups, chart.centre


def pareto_of(tallies: QuerySet[Tally]) -> list[Cause]:
    return ranked_causes(tallies.filter(DEFECTIVE).values_list("label").annotate(Sum("count")))


def ranked_causes(defective: Iterable[tuple[str, int]]) -> list[Cause]:
    counts: dict[str, int] = {}
    for label, count in defective:
        cause = "" if label == GOOD else label
        counts[cause] = counts.get(cause, 0) + count
    ranked, total = sorted(counts.items(), key=lambda each: (-each[1], each[0])), sum(counts.values())
    return [
        Cause(
            label=label,
            title=title_of(label) or gettext("Other reasons"),
            count=count,
            share=count / total,
            cumulative=so_far / total,
        )
        for (label, count), so_far in zip(ranked, accumulate(count for _, count in ranked), strict=True)
    ]


def figures_of(period: Selection) -> Figures:
    start, end = period.span
    assert start and end
    hours = HOUR if (end - start).days <= USUAL_DAYS else DAY
    groups, centre = charted(period.tallies(hours))
    return Figures(
        start=int(start.timestamp()),
        end=int(end.timestamp()),
        step_hours=hours,
        totals=Counts(**{name: sum(getattr(group, name) for group in groups) for name in SUMS}),
        groups=groups,
        centre=centre,
        pareto=pareto_of(period.tallies(DAY)),
    )
