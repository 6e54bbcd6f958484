"""A period's figures by zone, by shift and over time."""

import time
from collections.abc import Iterable

from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from twin.history import periods
from twin.history.calendars import Calendar
from twin.history.ledger import Crossings, Figures, Ledger, Totals
from twin.history.periods import OUTSIDE_SHIFTS, Span
from twin.history.recording import SITE
from twin.layout.models import Workshop
from twin.layout.plans import plan_at
from twin.plan.shapes import Named
from vision.errors import InputError


class ZoneFigures(Figures):
    slug: str
    name: str
    removed: bool


class LineFigures(Crossings):
    slug: str
    name: str


class ShiftFigures(TypedDict):
    slug: str
    name: str
    total: Figures
    zones: list[ZoneFigures]
    lines: list[LineFigures]


class Series(TypedDict):
    """One entry for each step of time; ``edges`` has the start of each and the end of the last."""

    step_s: int
    edges: list[int]
    mean_people: list[float | None]
    peak_people: list[int | None]
    over_s: list[int | None]
    alarms: list[int]
    unseen_s: list[int]  # not in full view


class Report(TypedDict):
    start: int
    end: int
    total: Figures  # of the chosen zone, or else of the whole floor; so are a shift's total and the series
    zones: list[ZoneFigures]
    lines: list[LineFigures]
    shifts: list[ShiftFigures]
    series: Series


class Review:
    """A period of a workshop, or one shift's part of it."""

    def __init__(self, workshop: Workshop, period: Span, shift: str | None = None, now: float | None = None) -> None:
        plan, calendar = workshop.plan, Calendar(workshop)
        self.workshop, self.period = workshop, period
        self.spans = periods.chosen_spans(calendar, period, shift)
        self.shifts = {shift: self.spans} if shift else periods.by_shift(calendar, period)
        self.has_shifts = bool(calendar.names(*period))
        self.shift_names = calendar.names() | {OUTSIDE_SHIFTS: _("Outside shifts")}
        self.step_s, self.steps = periods.steps(period, workshop.tzinfo)
        self.days = periods.days(period, workshop.tzinfo)
        parts = [*self.steps, *self.days, *(span for spans in self.shifts.values() for span in spans)]
        self.now = time.time() if now is None else now
        self.ledger = Ledger(workshop, parts, self.now)
        earlier = plan_at(workshop, period.start)
        self.zone_names = _names(plan.zones, earlier.zones, self.ledger.names_with("counted_s"))
        self.line_names = _names(plan.lines, earlier.lines, self.ledger.names_with("forward", "backward"))

    def check_zone(self, zone: str) -> None:
        if zone != SITE and zone not in self.zone_names:
            raise InputError("There is no zone “%(zone)s”.", zone=zone)

    def report(self, zone: str = SITE) -> Report:
        self.check_zone(zone)
        totals = self.ledger.over(self.spans)
        begun = {slug: spans for slug, spans in self.shifts.items() if spans and spans[0].start < self.now}
        shifts = {slug: self.ledger.over(spans) for slug, spans in begun.items()}
        return Report(
            start=self.period.start,
            end=self.period.end,
            total=totals.zone(zone),
            zones=self.zones(totals),
            lines=self.lines(totals),
            shifts=[
                ShiftFigures(
                    slug=slug,
                    name=self.shift_names[slug],
                    total=some.zone(zone),
                    zones=self.zones(some),
                    lines=self.lines(some),
                )
                for slug, some in shifts.items()
                if self.has_shifts
            ],
            series=self.series(zone),
        )

    def zones(self, totals: Totals) -> list[ZoneFigures]:
        present = {zone.slug for zone in self.workshop.plan.zones}
        return [
            {"slug": slug, "name": name, "removed": slug not in present, **totals.zone(slug)}
            for slug, name in self.zone_names.items()
        ]

    def lines(self, totals: Totals) -> list[LineFigures]:
        return [{"slug": slug, "name": name, **totals.line(slug)} for slug, name in self.line_names.items()]

    def series(self, zone: str) -> Series:
        points = [self.ledger.over(periods.within(self.spans, step)).zone(zone) for step in self.steps]
        return Series(
            step_s=self.step_s,
            edges=[step.start for step in self.steps] + [self.period.end],
            mean_people=[point["mean_people"] for point in points],
            peak_people=[point["peak_people"] for point in points],
            over_s=[point["over_s"] for point in points],
            alarms=[point["alarms"] for point in points],
            unseen_s=[point["period_s"] - point["covered_s"] for point in points],
        )


def _names(present: Iterable[Named], earlier: Iterable[Named], recorded: Iterable[str]) -> dict[str, str]:
    """What is in the plan now, then what has been removed but has history in the period."""
    names, old = {each.slug: each.name for each in present}, {each.slug: each.name for each in earlier}
    removed = (slug for slug in recorded if slug not in names)
    return names | {slug: _("%(name)s (removed)") % {"name": old.get(slug, slug)} for slug in removed}
