"""How the person detector fits itself and is checked, and the false detections that were confirmed."""

import math
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.people import TuningForm
from hitl.people.auditing import check_now
from hitl.people.commissioning import fit_now
from hitl.people.models import Tuning, slot_of
from hitl.people.standing import Standing, standings
from hitl.people.teacher import summon, teacher_state
from hitl.people.tuning import retune
from hitl.training.booking import latest_run
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.cameras.edits import camera_or_404
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.live.snapshots import current_snapshot
from twin.registry.versions import live_version
from twin.suppressions.actions import end
from twin.suppressions.api import suppression_or_404
from twin.suppressions.models import Ending
from vision.errors import InputError

PAGE_SIZE = 25
SAME_SPOT_M = 0.7


@requires(Role.VIEWER, write=Role.SAFETY)
def detector(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    if request.method == "POST":
        _act(request, place)
        return redirect("detector", workshop)
    return render(request, "people/detector.html", _context(place, standings(place)))


@requires(Role.VIEWER, write=Role.SAFETY)
def camera_panel(request: HttpRequest, workshop: str, camera: str) -> HttpResponse:
    """A part of the camera's page."""
    place = workshop_or_404(workshop)
    if not (own := [each for each in standings(place) if each.camera == camera]):
        raise Http404
    if request.method == "POST":
        _act(request, place)
        return redirect("camera", workshop, camera)
    suppressed = place.suppressions.filter(camera=camera, ended=None).count()
    return render(
        request, "people/camera_panel.html", _context(place, own) | {"each": own[0], "suppressed": suppressed}
    )


@requires(Role.VIEWER, write=Role.SAFETY)
def tuning(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    form = TuningForm(request.POST or None, instance=Tuning.of(place))
    if form.is_valid():
        retune(place, form.cleaned_data, request.user)
        messages.success(request, _("Saved. It applies now."))
        return redirect("detector_settings", workshop)
    return render(request, "people/settings.html", {"workshop": place, "form": form})


@requires(Role.VIEWER)
def suppressions(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    rows, people = place.suppressions.defer("patch"), current_snapshot(place)["people"]

    def counted_at(x: float | None, y: float | None) -> bool:
        return (
            x is not None and y is not None and any(math.dist((x, y), (p["x"], p["y"])) < SAME_SPOT_M for p in people)
        )

    context = {
        "workshop": place,
        "in_force": [(row, counted_at(row.x, row.y)) for row in rows.filter(ended=None)],
        "page": Paginator(rows.exclude(ended=None).order_by("-ended"), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "people/suppressions.html", context)


@requires(Role.SAFETY)
@require_POST
def undo(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    end(suppression_or_404(workshop, pk), Ending.UNDONE, request.user)
    messages.success(request, _("Whatever is detected there counts again."))
    return redirect("suppressions", workshop)


def _context(place: Workshop, cameras: list[Standing]) -> dict[str, Any]:
    teacher = teacher_state()
    return {
        "workshop": place,
        "cameras": cameras,
        "teacher": teacher,
        "teacher_name": settings.TWIN_TEACHER,
        "tuning": Tuning.of(place),
        "version": live_version(slot_of(place)),
        "run": latest_run(slot_of(place)),
        "busy": teacher == "loading" or any(each.checking or each.stage == "hurrying" for each in cameras),
    }


def _act(request: HttpRequest, place: Workshop) -> None:
    try:
        if camera := request.POST.get("check"):
            check_now(place, camera_or_404(place, camera)[0])
        elif "fit" in request.POST:
            camera = request.POST.get("fit")
            fit_now(place, [camera_or_404(place, camera)[0]] if camera else list(place.plan.cameras), request.user)
            messages.success(request, _("Frames are collected for two minutes. People should be moving about in view."))
        else:
            summon(insist=True)
    except InputError as error:
        messages.error(request, error.render(_))
