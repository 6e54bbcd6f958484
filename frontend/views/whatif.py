"""The what-if panel beside the limits of a zone, or of one of its operations."""

import json
import time

from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse

from frontend.forms.limits import LimitsForm, PlanForm, ZoneForm
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.history.whatif import last_week, rehearse, with_changes
from twin.layout.plans import workshop_or_404
from twin.spreadsheets import Stream


@requires(Role.VIEWER)
def what_if(request: HttpRequest, workshop: str, zone: str) -> HttpResponseBase:
    """Takes the limits' form as typed, saves nothing, and sends a line of JSON as each day is judged."""
    site, operation = workshop_or_404(workshop), request.GET.get("operation", "")
    saved = site.plan.zone(zone)
    if saved is None or (operation and saved.operation(operation) is None):
        raise Http404
    form: PlanForm = LimitsForm(request.GET) if operation else ZoneForm(request.GET, zone=saved)
    if not form.is_valid():
        problems = [f"{field.label}: {error}" for field in form for error in field.errors]
        return JsonResponse({"problems": [*problems, *form.non_field_errors()]})
    outcomes = rehearse(site, saved, with_changes(saved, form.plan_fields(), operation), last_week(time.time()))
    return Stream((json.dumps(outcome) + "\n" for outcome in outcomes), content_type="application/x-ndjson")
