"""The first page, the live map and the camera wall."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from frontend.shell import Shell
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404


@requires(Role.VIEWER)
def home(request: HttpRequest) -> HttpResponse:
    workshop = Shell(request).workshop
    return redirect("map", workshop.slug) if workshop else render(request, "map/welcome.html")


@requires(Role.VIEWER)
def live_map(request: HttpRequest, workshop: str) -> HttpResponse:
    return render(request, "map/live.html", {"plan": workshop_or_404(workshop).plan})


@requires(Role.VIEWER)
def camera_wall(request: HttpRequest, workshop: str) -> HttpResponse:
    return render(request, "map/camera_wall.html", {"plan": workshop_or_404(workshop).plan})
