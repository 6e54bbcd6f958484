"""The shift calendar and its holidays."""

import datetime as dt
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _

from frontend.forms.shifts import HolidayForm, ShiftForm
from frontend.views.plan_items import saved
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.operations.edits import item_or_404, set_holidays
from twin.plan.shifts import Shift
from twin.plan.workshop import Plan
from twin.rules.shifts import DAY, shift_spans
from vision.errors import InputError

LANE_PX = 30
TONES = ("accent", "ok", "under", "near")


@dataclass(frozen=True)
class Bar:
    """The part of a shift that falls on one day. Across is in percent of the day; down is in pixels."""

    shift: Shift
    tone: str
    left: float
    width: float
    top: int


def _bars(plan: Plan, day: dt.date) -> list[Bar]:
    zone = ZoneInfo(plan.time_zone)
    start, end = (dt.datetime.combine(each, dt.time(), zone).timestamp() for each in (day, day + DAY))

    def percent(time: float) -> float:
        """By the wall clock, so that the hours above the chart hold on the day of a clock change too."""
        clock = dt.datetime.fromtimestamp(max(time, start), zone)
        return 100.0 if time >= end else (clock.hour * 60 + clock.minute) / 14.4

    bars, lanes_end = [], dict[int, float]()
    for span in shift_spans(plan, start, end):
        lane = next((number for number, until in lanes_end.items() if until <= span.start), len(lanes_end))
        lanes_end[lane], left = span.end, percent(span.start)
        tone = TONES[plan.shifts.index(span.shift) % len(TONES)]
        bars.append(Bar(span.shift, tone, left, max(percent(span.end) - left, 0), lane * LANE_PX))
    return bars


def _selections(plan: Plan, shift: Shift) -> list[tuple[str, str]]:
    return [
        (zone.name, operation.name)
        for zone in plan.zones
        if (operation := zone.operation(shift.operations.get(zone.slug, "")))
    ]


@requires(Role.VIEWER, write=Role.SAFETY)
def shifts(request: HttpRequest, workshop: str) -> HttpResponse:
    place, unwanted = workshop_or_404(workshop), request.POST.get("remove")
    form = HolidayForm(None if unwanted else request.POST or None)
    if unwanted or form.is_valid():
        added = [] if unwanted else form.days()
        try:
            set_holidays(place, lambda days: [day for day in days if day != unwanted] + added, request.user)
            messages.success(request, _("Saved. It applies now."))
        except InputError as error:
            messages.error(request, error.render(_))
        return redirect("shifts", workshop)
    plan, today = place.plan, timezone.localdate()
    week = [(day, _bars(plan, day)) for day in (today + DAY * number for number in range(7))]
    context = {
        "workshop": place,
        "form": form,
        "week": [(day, bars, max((bar.top for bar in bars), default=0) + LANE_PX) for day, bars in week],
        "rows": [(s, [WEEKDAYS_ABBR[day] for day in sorted(s.weekdays)], _selections(plan, s)) for s in plan.shifts],
        "holidays": sorted(day for day in plan.holidays if day >= today),
        "past_holidays": sorted((day for day in plan.holidays if day < today), reverse=True),
    }
    return render(request, "shifts/calendar.html", context)


@requires(Role.SAFETY)
def shift(request: HttpRequest, workshop: str, slug: str | None = None) -> HttpResponse:
    place = workshop_or_404(workshop)
    item = item_or_404(place.plan, "shifts", slug) if slug else None
    form = ShiftForm(request.POST or None, plan=place.plan, value=item if isinstance(item, Shift) else None)
    if saved(request, place, form, "shifts", slug):
        return redirect("shifts", workshop)
    return render(request, "shifts/shift.html", {"workshop": place, "item": item, "form": form})
