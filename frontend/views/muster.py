"""The page for evacuations."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.history.muster import muster_now
from twin.layout.plans import workshop_or_404


@requires(Role.VIEWER)
def muster(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    return render(request, "muster/muster.html", {"workshop": site, "muster": muster_now(site)})
