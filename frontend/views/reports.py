"""The reports: figures, movement, and a shift on paper."""

import time
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from frontend.forms.reports import PRESETS, ReportForm, ShiftReportForm, preset_period
from frontend.views.happenings import happenings, links_for
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.history.calendars import Calendar
from twin.history.exports import table_titles
from twin.history.periods import Span, moment, on_minutes
from twin.history.reports import Review
from twin.history.workings import Working, find_working, latest_working, neighbours
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from vision.errors import InputError


@requires(Role.VIEWER)
def figures(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    form, context = _filters(request, site)
    if form.is_valid():
        chosen = form.cleaned_data
        zone = site.plan.zone(chosen["zone"])
        review = Review(site, chosen["period"], chosen["shift"])
        report = review.report(chosen["zone"])
        context |= happenings(site, review.spans, chosen["zone"]) | links_for(site, review.period, chosen["zone"])
        chart = {**report["series"], "limit": zone.max_people if zone else None}
        context |= {"report": report, "chart": chart, "zone": zone, "tables": table_titles()}
    return render(request, "reports/figures.html", context)


@requires(Role.VIEWER)
def movement(request: HttpRequest, workshop: str) -> HttpResponse:
    return render(request, "reports/movement.html", _filters(request, workshop_or_404(workshop))[1])


@requires(Role.VIEWER)
def shift_report(request: HttpRequest, workshop: str) -> HttpResponse:
    site, now = workshop_or_404(workshop), time.time()
    latest = latest_working(calendar := Calendar(site), now)
    asked = request.GET if "day" in request.GET else {"day": latest.day, "shift": latest.shift}
    form = ShiftReportForm(asked, calendar)
    context: dict[str, Any] = {"workshop": site, "form": form}
    if form.is_valid():
        day = form.cleaned_data["day"]
        try:
            working = find_working(calendar, day, form.cleaned_data["shift"])
        except InputError as error:
            working = find_working(calendar, day, "")
            context |= {"instead": error.render(gettext), "form": ShiftReportForm({"day": day}, calendar)}
        context |= _sheet(site, calendar, working, now)
    return render(request, "reports/shift.html", context)


def _filters(request: HttpRequest, site: Workshop) -> tuple[ReportForm, dict[str, Any]]:
    now, calendar = time.time(), Calendar(site)
    form = ReportForm(request.GET, site, calendar, now)
    period = form.cleaned_data["period"] if form.is_valid() else None
    presets = [(name, label, preset_period(name, calendar, now) == period) for name, label in PRESETS.items()]
    context = {"workshop": site, "form": form, "presets": presets}
    if period:
        context |= _period(period, shift=form.cleaned_data["shift"], zone=form.cleaned_data["zone"])
    return form, context


def _period(period: Span, **choices: str) -> dict[str, Any]:
    query = urlencode({**period._asdict(), **{name: value for name, value in choices.items() if value}})
    return {"period": period, "starts": moment(period.start), "ends": moment(period.end), "api_query": query}


def _sheet(site: Workshop, calendar: Calendar, working: Working, now: float) -> dict[str, Any]:
    period = on_minutes(*working.span)
    report = Review(site, period).report()
    previous, following = neighbours(calendar, working, now)
    return {
        **_period(period),
        "working": working,
        "unfinished": period.end > now,
        "from_recording": any(camera.recording for camera in site.plan.cameras),
        "previous": previous,
        "following": following,
        "report": report,
        "chart": report["series"],
        **happenings(site, [period]),
        **links_for(site, period),
    }
