"""The live board, and the charts."""

from typing import Any

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hitl.review.models import Item
from inspection.quality import figures
from inspection.quality.models import Decision, Station
from inspection.quality.selection import Selection, page_of
from inspection.quality.stations import places_of
from inspection.quality.tallies import DAY
from inspection.quality.watching import camera_works
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.registry.models import Task

RECENT = 12
CAUSES = 4


@requires(Role.VIEWER)
def board(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    stations = list(site.inspection_stations.filter(slug__in=places_of(site)))
    chosen = next((each for each in stations if each.slug == request.GET.get("station")), None)
    blind = [each for each in ([chosen] if chosen else stations) if each.camera and not camera_works(each)]
    today = figures.period_of(site, {"station": chosen and chosen.slug}, days=1).checked()
    newest = Decision.objects.aggregate(last=Max("id"))["last"]
    stamp = f"{newest}-{len(blind)}-{today.cleaned_data['last_day']}"
    if request.GET.get("shown") == stamp:
        return HttpResponse(status=204)
    context = {"workshop": site, "stations": stations, "chosen": chosen, "blind": blind, "stamp": stamp}
    context |= _now(site, chosen, today)
    if "shown" in request.GET:
        return render(request, "quality/live.html", context)
    return render(request, "quality/board.html", context | {"products": site.products.all()})


def _now(site: Workshop, station: Station | None, today: Selection) -> dict[str, Any]:
    records, _count = Selection(site, {"station": station.slug if station else ""}).checked().records()
    recent, _more = page_of(records, None, RECENT)
    return {
        "recent": recent,
        "record": recent[0] if recent else None,
        "today": figures.totals_of(today.tallies(DAY)),
        "causes": figures.pareto_of(today.tallies(DAY))[:CAUSES],
        "query": today.query,
        "waiting": Item.objects.filter(workshop=site, closed=None, task=Task.DEFECTS).count(),
    }


@requires(Role.VIEWER)
def charts(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    period = figures.period_of(site, request.GET)
    period.offer_choices()
    context: dict[str, Any] = {"workshop": site, "form": period, "filters": [period[name] for name in figures.FILTERS]}
    if period.is_valid():
        found = figures.figures_of(period)
        signals = [group for group in found.groups if group.signal]
        context |= {"figures": found, "series": found.model_dump(), "signals": signals[::-1], "query": period.query}
    return render(request, "quality/charts.html", context)
