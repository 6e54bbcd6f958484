"""Tracing a batch: which ones went badly, and when, where and how one did."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Max, Min, QuerySet

from inspection.quality.certificates import progress_of
from inspection.quality.figures import DEFECTIVE, Cause, ranked_causes
from inspection.quality.models import Batch, Record, Route, Standing, Verdict
from inspection.quality.models.products import station_name
from twin.history.calendars import Calendar
from twin.registry.models import Version

COMPARED = 200  # the newest batches


@dataclass(frozen=True)
class Trace:
    """Its counts are of pictures, as a part may have several."""

    first: dt.datetime
    last: dt.datetime
    places: list[tuple[str, str, int, int]]  # station, shift, defective, inspected
    versions: list[Version]
    causes: list[Cause]
    routes: list[tuple[str, str, int]]  # value, title and count, of what did not go on


def worst_first(batches: QuerySet[Batch]) -> list[Batch]:
    rates = {batch: progress.pass_rate for batch, progress in progress_of(batches[:COMPARED]).items()}
    return sorted(rates, key=lambda batch: (rates[batch] is None, rates[batch] or 0))


def standing_records(batch: Batch) -> QuerySet[Record]:
    return Record.objects.filter(part__batch=batch, replaced=False)


def failures(batch: Batch) -> QuerySet[Record]:
    return standing_records(batch).filter(part__standing=Standing.FAIL, verdict=Verdict.FAIL).order_by("id")


def trace(batch: Batch) -> Trace | None:
    workshop, records = batch.product.workshop, standing_records(batch)
    groups = list(
        records.values("station", "shift", "version", "label", "route").annotate(
            all=Count("id"), bad=Count("id", filter=DEFECTIVE), first=Min("time"), last=Max("time")
        )
    )
    if not groups:
        return None
    inspected, defective = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    routes = Counter[str]()
    for group in sorted(groups, key=lambda each: each["first"]):
        inspected[group["station"], group["shift"]] += group["all"]
        defective[group["station"], group["shift"]] += group["bad"]
        routes[group["route"]] += group["all"]
    shifts = Calendar(workshop).names()
    return Trace(
        first=min(group["first"] for group in groups),
        last=max(group["last"] for group in groups),
        places=[
            (station_name(workshop, station), shifts.get(shift, shift), defective[station, shift], count)
            for (station, shift), count in inspected.items()
        ],
        versions=list(Version.objects.filter(pk__in={group["version"] for group in groups} - {None}).defer("report")),
        causes=ranked_causes((group["label"], group["bad"]) for group in groups if group["bad"]),
        routes=[(route.value, str(route.label), routes[route]) for route in list(Route)[1:] if routes[route]],
    )
