"""The replay of any past moment."""

import time

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.history.timeline import last_recorded
from twin.layout.plans import workshop_or_404

SPEEDS = (1, 2, 5, 10, 30, 60)


@requires(Role.VIEWER)
def replay(request: HttpRequest, workshop: str) -> HttpResponse:
    site, now = workshop_or_404(workshop), time.time()
    clock = {"now": now, "latest": last_recorded(site, before=int(now))}
    return render(
        request, "replay/replay.html", {"workshop": site, "plan": site.plan, "clock": clock, "speeds": SPEEDS}
    )
