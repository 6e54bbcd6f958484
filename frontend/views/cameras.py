"""Setting cameras up, and proving that they see the zones."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from twin.accounts.access import requires
from twin.accounts.callers import may
from twin.accounts.roles import Role
from twin.cameras import edits
from twin.cameras.edges import other_edges
from twin.cameras.estimation import may_estimate
from twin.cameras.health import health_reports
from twin.cameras.listing import describe, list_cameras
from twin.cameras.videos import MAX_VIDEO_GB
from twin.layout.plans import workshop_or_404
from twin.tracking.coverage import Coverage
from twin.walktests.models import Pose
from twin.walktests.verification import standings

KINDS = (
    ("network", "camera", _("Network camera")),
    ("video", "film", _("Video file")),
    ("usb", "video", _("USB camera")),
    ("external", "code", _("Another detector")),
)
SIMULATED = ("simulated", "flask", _("Simulated"))
WALK_STEPS = (
    (
        Pose.WALK,
        _("Walk"),
        _("Walk slowly over the whole zone, into every corner and behind every machine, until it is all green."),
        _("Start walking"),
    ),
    (
        Pose.CROUCH,
        _("Crouch"),
        _("Go where the view is worst. You have 5 seconds to get down; stay for 10. Repeat it where people kneel."),
        _("Crouch here"),
    ),
    (Pose.LIE, _("Lie down"), _("The same, lying flat, as someone who has fallen would."), _("Lie down here")),
)


@requires(Role.VIEWER)
def cameras(request: HttpRequest, workshop: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    listed = list_cameras(stored, addresses=may(request.user, Role.SAFETY))
    return render(request, "cameras/list.html", {"workshop": stored, "cameras": listed})


@requires(Role.SAFETY)
def add_camera(request: HttpRequest, workshop: str) -> HttpResponse:
    kind = "video" if request.GET.get("kind") == "video" else "network"
    stored = workshop_or_404(workshop)
    station = stored.plan.workstation(request.GET.get("station", ""))
    return render(request, "cameras/add.html", {"workshop": stored, "station": station, **_form(kind)})


@requires(Role.VIEWER)
def camera(request: HttpRequest, workshop: str, camera: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    shown = describe(*edits.camera_or_404(stored, camera), addresses=may(request.user, Role.SAFETY))
    return render(request, "cameras/camera.html", {"workshop": stored, "camera": shown, **_form(shown.source.kind)})


@requires(Role.SAFETY)
@require_POST
def remove_camera(request: HttpRequest, workshop: str, camera: str) -> HttpResponse:
    edits.remove_camera(workshop_or_404(workshop), camera, request.user)
    messages.success(request, gettext("The camera is removed."))
    return redirect("cameras", workshop)


@requires(Role.SAFETY)
def calibrate(request: HttpRequest, workshop: str, camera: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    shown = describe(*edits.camera_or_404(stored, camera), addresses=False)
    if not shown.counts_people:
        return redirect("camera", workshop, camera)
    context = {
        "workshop": stored,
        "camera": shown,
        "health": health_reports(stored)[camera],
        "may_estimate": may_estimate(stored.plan, camera) and (shown.estimated or not shown.calibrated),
        "next_page": "map" if len(stored.plan.cameras) == 1 else "cameras",  # with several, more work is in the list
    }
    return render(request, "cameras/calibrate.html", context)


@requires(Role.VIEWER)
def coverage(request: HttpRequest, workshop: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    plan, standing = stored.plan, standings(stored)
    zones = [(zone, standing[zone.slug]) for zone in plan.zones]
    context = {"workshop": stored, "plan": plan, "zones": zones, "covered_percent": 100 * plan.covered_share}
    counting = [camera for camera in plan.cameras if camera.counts_people]
    return render(request, "cameras/coverage.html", {**context, "cameras": counting})


@requires(Role.VIEWER)
def walk_test(request: HttpRequest, workshop: str, zone: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    if (tested := stored.plan.zone(zone)) is None:
        raise Http404
    context = {"workshop": stored, "zone": tested, "steps": WALK_STEPS, "watched": Coverage(stored.plan).watchers(zone)}
    return render(request, "cameras/walk_test.html", context)


def _form(kind: str) -> dict[str, Any]:
    kinds = (*KINDS, SIMULATED) if kind == "simulated" else KINDS
    return {"kind": kind, "kinds": kinds, "edges": other_edges(), "max_video_gb": MAX_VIDEO_GB}
