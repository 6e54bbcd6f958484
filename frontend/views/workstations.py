"""Workstations: what goes on at each, its cycles, its procedure and its set-up."""

import time
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from frontend.forms.workstations import SetUpForm
from hitl.teaching.syllabus import classes
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.workstations.benches import ENGINEERS, bench_or_404, is_workstation, set_up, work_stations
from twin.workstations.cycles import CycleFilter, cycles_of
from twin.workstations.deviations import kind_of, sentence
from twin.workstations.figures import figures, overview, timeline
from twin.workstations.models import Bench, Deviation
from twin.workstations.present import present
from twin.workstations.taught import RECOGNISERS, taught, untaught_steps
from vision.actions.skeleton import BONES, HAND_BONES
from vision.errors import InputError

PERIODS = {
    "1": _("Last hour"),
    "8": _("Last 8 hours"),
    "24": _("Last 24 hours"),
    "168": _("Last 7 days"),
    "720": _("Last 30 days"),
}
USUAL_HOURS = "8"
QUICKEST_REFRESH_S = 10
RECENT = 8
CYCLES_A_PAGE = 50
MARGIN_S = 2.0  # of timeline, on each side of a cycle
FEWEST_FPS = 8


def about(bench: Bench, tab: str) -> dict[str, Any]:
    """What each of a workstation's pages needs."""
    known, listed = taught(bench), {task.value: classes(bench.slot(task)) for task in RECOGNISERS}
    return {
        "workshop": bench.workshop,
        "bench": bench,
        "tab": tab,
        "camera": bench.workshop.plan.camera(bench.camera),
        "taught": known,
        "untaught": untaught_steps(bench, known),
        "facts": {
            "station": bench.slug,
            "region": bench.region,
            "classes": listed,
            "taught": known,
            "bones": [*BONES, *HAND_BONES],
        },
    }


@requires(Role.VIEWER)
def workstations(request: HttpRequest, workshop: str) -> HttpResponse:
    stored, now = workshop_or_404(workshop), time.time()
    watched, stations = overview(stored, now - int(USUAL_HOURS) * 3600, now), work_stations(stored)
    context = {
        "workshop": stored,
        "watched": [(station, watched[station.slug]) for station in stations if station.slug in watched],
        "others": [station for station in stations if station.slug not in watched],
    }
    return render(request, "workstations/list.html", context)


@requires(Role.VIEWER)
def workstation(request: HttpRequest, workshop: str, station: str) -> HttpResponse:
    bench = bench_or_404(workshop_or_404(workshop), station)
    return render(request, "workstations/live.html", about(bench, "live") | _figures(request, bench))


@requires(Role.VIEWER)
def workstation_figures(request: HttpRequest, workshop: str, station: str) -> HttpResponse:
    bench = bench_or_404(workshop_or_404(workshop), station)
    return render(request, "workstations/figures.html", _figures(request, bench))


@requires(Role.VIEWER)
def cycles(request: HttpRequest, workshop: str, station: str) -> HttpResponse:
    bench = bench_or_404(workshop_or_404(workshop), station)
    found = CycleFilter(request.GET, cycles_of(workshop).filter(bench=bench))
    page = Paginator(found.qs, CYCLES_A_PAGE).get_page(request.GET.get("page"))
    rows = [(each, [sentence(deviation) for deviation in each.deviations.all()]) for each in page]
    context = {"form": found.form, "page": page, "rows": rows}
    return render(request, "workstations/cycles.html", about(bench, "cycles") | context)


@requires(Role.VIEWER)
def cycle(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    shown, now = get_object_or_404(cycles_of(workshop), pk=pk), time.time()
    bench = shown.bench
    context = {
        "cycle": shown,
        "in_plan": is_workstation(bench.workshop, bench.slug),
        "steps": shown.steps or [step.model_dump() for step in present(bench, now).steps],
        "deviations": [_told(deviation) for deviation in shown.deviations.order_by("time")],
        "timeline": timeline(bench, shown.start - MARGIN_S, min(now, (shown.end or now) + MARGIN_S)).model_dump(),
        "earlier": bench.cycles.filter(start__lt=shown.start).order_by("start").last(),
        "later": bench.cycles.filter(start__gt=shown.start).order_by("start").first(),
    }
    return render(request, "workstations/cycle.html", about(bench, "cycles") | context)


@requires(Role.VIEWER)
def procedure(request: HttpRequest, workshop: str, station: str) -> HttpResponse:
    bench = bench_or_404(workshop_or_404(workshop), station)
    context = {"procedure": bench.procedure.model_dump()}
    return render(request, "workstations/procedure.html", about(bench, "procedure") | context)


@requires(ENGINEERS)
def workstation_setup(request: HttpRequest, workshop: str, station: str) -> HttpResponse:
    bench = bench_or_404(workshop_or_404(workshop), station)
    form = SetUpForm(request.POST if request.method == "POST" else None, bench, request.GET.get("camera"))
    if form.is_valid():
        try:
            set_up(bench, form.wanted(), request.user)
        except InputError as error:
            form.add_error(None, error.render(gettext))
        else:
            messages.success(request, gettext("Saved. It applies now."))
            return redirect("workstation_setup", workshop, station)
    return render(request, "workstations/setup.html", about(bench, "setup") | {"form": form, "fewest_fps": FEWEST_FPS})


def _figures(request: HttpRequest, bench: Bench) -> dict[str, Any]:
    hours, now = request.GET.get("hours", ""), time.time()
    hours = hours if hours in PERIODS else USUAL_HOURS
    counted = figures(bench, now - int(hours) * 3600, now)
    recent = bench.deviations.filter(time__gte=counted.start).order_by("-time")[:RECENT]
    return {
        "workshop": bench.workshop,
        "bench": bench,
        "periods": PERIODS,
        "hours": hours,
        "refresh_s": max(QUICKEST_REFRESH_S, int(hours)),  # a longer period costs more, and changes less
        "figures": counted,
        "cycle_count": sum(counted.cycles.values()),
        "longest_s": max((step.time.p90_s for step in counted.steps if step.time), default=0) or 1,
        "deviations": [_told(deviation) for deviation in recent],
    }


def _told(deviation: Deviation) -> dict[str, object]:
    words = {"title": kind_of(deviation).label, "text": sentence(deviation)}
    return {**words, "when": deviation.when, "cycle": deviation.cycle_id}
