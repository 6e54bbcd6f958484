"""The what-if panel of a zone's limits."""

import json
import time

from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse

from frontend.forms.limits import ZoneForm
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.history.whatif import last_week, rehearse
from twin.layout.plans import workshop_or_404
from twin.spreadsheets import Stream


@requires(Role.VIEWER)
def what_if(request: HttpRequest, workshop: str, zone: str) -> HttpResponseBase:
    """Takes the limits' form as typed, saves nothing, and sends a line of JSON as each day is judged."""
    site = workshop_or_404(workshop)
    if (saved := site.plan.zone(zone)) is None:
        raise Http404
    form = ZoneForm(request.GET, zone=saved)
    if not form.is_valid():
        problems = [f"{field.label}: {error}" for field in form for error in field.errors]
        return JsonResponse({"problems": [*problems, *form.non_field_errors()]})
    outcomes = rehearse(site, saved, form.changed_zone(), last_week(time.time()))
    return Stream((json.dumps(outcome) + "\n" for outcome in outcomes), content_type="application/x-ndjson")
