"""The first page, the live map, its wall display and the camera wall."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from frontend.shell import Shell
from twin.accounts.access import requires
from twin.accounts.callers import DISPLAY_COOKIE, remember_display
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404


@requires(Role.VIEWER)
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    workshop = Shell(request).workshop
    return redirect("map", workshop.slug) if workshop else render(request, "map/welcome.html")


@requires(Role.VIEWER)
@require_safe
def live_map(request: HttpRequest, workshop: str) -> HttpResponse:
    workshop_or_404(workshop)
    return render(request, "map/live.html")


@requires(Role.VIEWER)
@require_safe
def wall(request: HttpRequest, workshop: str) -> HttpResponse:
    workshop_or_404(workshop)
    # No controls that change things, even for someone signed in: a screen on the wall is within reach of all.
    response = render(request, "map/wall.html", {"can": {}})
    if secret := request.COOKIES.get(DISPLAY_COOKIE):
        remember_display(response, secret)  # browsers cap a cookie's life, so each visit renews it
    return response


@requires(Role.VIEWER)
@require_safe
def camera_wall(request: HttpRequest, workshop: str) -> HttpResponse:
    return render(request, "map/camera_wall.html", {"plan": workshop_or_404(workshop).plan})
