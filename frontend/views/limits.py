"""What each zone allows, the operation in progress in it, and the crowd rules."""

import time

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.limits import CrowdRuleForm, OperationForm, SwitchForm, ZoneForm
from frontend.views.plan_items import saved
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.operations.edits import item_or_404, set_limits, zone_or_404
from twin.operations.switching import choices, switch, withdraw
from twin.rules.operations import longest_switch_s


@requires(Role.VIEWER)
def limits(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    in_force = choices(place, place.plan, time.time())
    rows = [(zone, in_force[zone.slug]) for zone in place.plan.zones]
    return render(request, "limits/list.html", {"workshop": place, "rows": rows})


@requires(Role.VIEWER, write=Role.SAFETY)
def zone_limits(request: HttpRequest, workshop: str, zone: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    found = zone_or_404(place.plan, zone)
    form = ZoneForm(request.POST or None, zone=found)
    if form.is_valid():
        set_limits(place, zone, form.plan_fields(), request.user)
        messages.success(request, _("Saved. It applies now."))
        return redirect("zone_limits", workshop, zone)
    choice = choices(place, place.plan, time.time())[zone]
    context = {
        "workshop": place,
        "zone": found,
        "form": form,
        "choice": choice,
        "switch_form": SwitchForm(zone=found, selected=choice.operation),
        "in_calendar": any(zone in shift.operations for shift in place.plan.shifts),
        "operations": [(each, longest_switch_s(found, each.slug)) for each in found.operations],
    }
    return render(request, "limits/zone.html", context)


@requires(Role.SAFETY)
@require_POST
def switch_operation(request: HttpRequest, workshop: str, zone: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    found = zone_or_404(place.plan, zone)
    form = SwitchForm(request.POST, zone=found)
    if "forget" in request.POST:
        for machine in place.switches.filter(zone=zone).exclude(sender=""):
            if machine.by == request.POST["forget"]:
                withdraw(place, found, machine.sender, request.user)
    elif form.is_valid():
        said = form.cleaned_data
        switch(
            place,
            found,
            said["operation"],
            request.user,
            said["minutes"] and said["minutes"] * 60,
            said["overrides_shift"],
        )
        choice = choices(place, place.plan, time.time())[zone]
        if choice.in_doubt or (choice.operation or "") != said["operation"]:
            messages.warning(request, _("The calendar or a machine says otherwise. See below which limits apply."))
            return redirect("zone_limits", workshop, zone)
        messages.success(request, _("Switched. It applies now."))
    else:
        for field in form:
            for error in field.errors:
                messages.error(request, _("%(field)s: %(error)s") % {"field": field.label, "error": error})
    return redirect("limits", workshop) if "overview" in request.POST else redirect("zone_limits", workshop, zone)


@requires(Role.SAFETY)
def operation(request: HttpRequest, workshop: str, zone: str, slug: str | None = None) -> HttpResponse:
    place = workshop_or_404(workshop)
    found = zone_or_404(place.plan, zone)
    item = item_or_404(place.plan, "operations", slug, zone) if slug else None
    form = OperationForm(request.POST or None, value=item or found)
    if saved(request, place, form, "operations", slug, zone):
        return redirect("zone_limits", workshop, zone)
    return render(request, "limits/operation.html", {"workshop": place, "zone": found, "item": item, "form": form})


@requires(Role.SAFETY)
def crowd_rule(request: HttpRequest, workshop: str, slug: str | None = None) -> HttpResponse:
    place = workshop_or_404(workshop)
    item = item_or_404(place.plan, "crowd_rules", slug) if slug else None
    form = CrowdRuleForm(request.POST or None, value=item)
    if saved(request, place, form, "crowd_rules", slug):
        return redirect("limits", workshop)
    return render(request, "limits/crowd_rule.html", {"workshop": place, "item": item, "form": form})
