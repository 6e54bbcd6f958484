"""The reports: figures, movement, and a shift on paper."""

import time
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from frontend.forms.reports import PRESETS, ReportForm, ShiftReportForm, preset_period
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.alarms.models import PRODUCTION_KINDS
from twin.alarms.wording import measure
from twin.history.exports import table_titles
from twin.history.frames import alarms_during
from twin.history.periods import Span, moment, on_minutes
from twin.history.reports import Review
from twin.history.workings import Working, find_working, latest_working, neighbours
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from vision.errors import InputError

MOST_ALARMS = 100  # listed in a shift report


@requires(Role.VIEWER)
def figures(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    form, context = _filters(request, site)
    if form.is_valid():
        chosen = form.cleaned_data
        zone = site.plan.zone(chosen["zone"])
        report = Review(site, chosen["period"], chosen["shift"]).report(chosen["zone"])
        chart = {**report["series"], "limit": zone.max_people if zone else None}
        context |= {"report": report, "chart": chart, "zone": zone, "tables": table_titles()}
    return render(request, "reports/figures.html", context)


@requires(Role.VIEWER)
def movement(request: HttpRequest, workshop: str) -> HttpResponse:
    return render(request, "reports/movement.html", _filters(request, workshop_or_404(workshop))[1])


@requires(Role.VIEWER)
def shift_report(request: HttpRequest, workshop: str) -> HttpResponse:
    site, now = workshop_or_404(workshop), time.time()
    latest = latest_working(site.plan, now)
    form = ShiftReportForm(request.GET if "day" in request.GET else {"day": latest.day, "shift": latest.shift}, site)
    context: dict[str, Any] = {"workshop": site, "form": form}
    if form.is_valid():
        try:
            working = find_working(site.plan, form.cleaned_data["day"], form.cleaned_data["shift"])
        except InputError as error:
            form.add_error("shift", error.render(gettext))
        else:
            context |= _sheet(site, working, now)
    return render(request, "reports/shift.html", context)


def _filters(request: HttpRequest, site: Workshop) -> tuple[ReportForm, dict[str, Any]]:
    now = time.time()
    form = ReportForm(request.GET, site, now)
    period = form.cleaned_data["period"] if form.is_valid() else None
    presets = [(name, label, preset_period(name, site, now) == period) for name, (label, *_) in PRESETS.items()]
    context = {"workshop": site, "form": form, "presets": presets}
    if period:
        context |= _period(period, shift=form.cleaned_data["shift"], zone=form.cleaned_data["zone"])
    return form, context


def _period(period: Span, **choices: str) -> dict[str, Any]:
    query = urlencode({**period._asdict(), **{name: value for name, value in choices.items() if value}})
    return {"period": period, "starts": moment(period.start), "ends": moment(period.end), "api_query": query}


def _sheet(site: Workshop, working: Working, now: float) -> dict[str, Any]:
    period = on_minutes(*working.span)
    report = Review(site, period).report()
    alarms = alarms_during(site, period).exclude(kind__in=PRODUCTION_KINDS).order_by("opened")
    previous, following = neighbours(site.plan, working, now)
    return {
        **_period(period),
        "working": working,
        "unfinished": period.end > now,
        "from_recording": any(camera.recording for camera in site.plan.cameras),
        "previous": previous,
        "following": following,
        "report": report,
        "chart": report["series"],
        "alarms": [(alarm, measure(alarm)) for alarm in alarms[:MOST_ALARMS]],
        "more_alarms": max(alarms.count() - MOST_ALARMS, 0),
    }
