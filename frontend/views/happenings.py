"""What happened in a shift or a night, beside its figures: each alarm, and what was made."""

from functools import reduce
from operator import or_
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, Q
from django.urls import reverse

from inspection.quality.models import Record, Verdict
from twin.alarms.wording import measure
from twin.history.frames import alarms_during
from twin.history.periods import Span, day_of, moment
from twin.history.recording import HOUR_S
from twin.layout.models import Workshop
from twin.workstations.models import Cycle, Outcome

LONGEST_S = 26 * HOUR_S  # a longer period is told in figures alone
MOST_ALARMS = 100


def links_for(site: Workshop, period: Span, zone: str = "") -> dict[str, str]:
    """The other pages filter by whole days."""
    days = {"first_day": day_of(period.start, site.tzinfo), "last_day": day_of(period.end - 1, site.tzinfo)}
    return {
        "alarms_url": reverse("alarms", args=[site.slug], query={**days, **({"subject": zone} if zone else {})}),
        "days_query": urlencode(days),
    }


def happenings(site: Workshop, spans: list[Span], zone: str = "") -> dict[str, Any]:
    if not spans or spans[-1].end - spans[0].start > LONGEST_S:
        return {}
    alarms = reduce(or_, (alarms_during(site, span) for span in spans)).order_by("opened")
    alarms = alarms.filter(subject=zone) if zone else alarms
    told = {
        "alarms": [(alarm, measure(alarm)) for alarm in alarms[:MOST_ALARMS]],
        "more_alarms": max(alarms.count() - MOST_ALARMS, 0),
    }
    return {"happened": told if zone else told | _made(site, spans)}


def _made(site: Workshop, spans: list[Span]) -> dict[str, Any]:
    taken = reduce(or_, (Q(time__gte=moment(start), time__lt=moment(end)) for start, end in spans))
    begun = reduce(or_, (Q(start__gte=start, start__lt=end) for start, end in spans))
    inspections = Record.objects.filter(taken, workshop=site).aggregate(
        all=Count("id"),
        failed=Count("id", filter=Q(verdict=Verdict.FAIL)),
        pending=Count("id", filter=Q(verdict=Verdict.REVIEW)),
    )
    cycles = Cycle.objects.filter(begun, bench__workshop=site).values("bench__slug").order_by("bench__slug")
    benches = cycles.annotate(all=Count("id"), deviated=Count("id", filter=Q(outcome=Outcome.DEVIATED)))
    placed = [(site.plan.workstation(row["bench__slug"]), row) for row in benches]
    return {"inspections": inspections, "benches": [(station, row) for station, row in placed if station]}
