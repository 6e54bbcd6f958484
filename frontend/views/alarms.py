"""The list of alarms, one alarm, and the policy for all of them."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.alarms import NoteForm, PolicyForm, ShelveForm
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.alarms import actions
from twin.alarms.api import alarm_or_404
from twin.alarms.filters import AlarmFilter
from twin.alarms.models import PRODUCTION_KINDS, ZONE_KINDS, Shelf
from twin.layout.plans import workshop_or_404
from twin.operations.edits import set_policy

PAGE_SIZE = 50


@requires(Role.VIEWER)
def alarms(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    plan, chosen = place.plan, AlarmFilter(request.GET, place.alarms.all())
    places = {each.slug: each.name for each in (*plan.cameras, *plan.crowd_rules, *plan.zones)}
    raised = place.alarms.filter(kind__in=PRODUCTION_KINDS).order_by().values_list("subject", "name").distinct()
    places = dict(raised) | places
    if subject := request.GET.get("subject"):
        places.setdefault(subject, subject)  # one that has since been removed
    options = sorted(places.items(), key=lambda option: option[1].casefold())
    chosen.form.fields["subject"].widget = forms.Select(choices=[("", _("All")), *options])
    context = {
        "workshop": place,
        "form": chosen.form,
        "filtered": chosen.form.has_changed(),
        "page": Paginator(chosen.qs if chosen.is_valid() else [], PAGE_SIZE).get_page(request.GET.get("page")),
        "shelves": place.shelves.filter(until__gt=timezone.now()),
    }
    return render(request, "alarms/list.html", context)


@requires(Role.VIEWER, write=Role.SAFETY)
def alarm(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    found, action = alarm_or_404(workshop, pk), request.POST.get("action")
    note_form = NoteForm(request.POST if action in ("acknowledge", "false", "true") else None)
    shelve_form = ShelveForm(request.POST if action == "shelve" else None)
    if note_form.is_valid():
        if action == "acknowledge":
            messages.success(request, _("Saved.") if found.acknowledged else _("Acknowledged."))
            actions.acknowledge(found, request.user, note_form.cleaned_data["note"])
        elif action == "false":
            actions.mark_false(found, request.user, True, note_form.cleaned_data["note"])
            messages.success(request, _("Marked as false."))
        else:
            actions.mark_false(found, request.user, False)
            actions.acknowledge(found, request.user, note_form.cleaned_data["note"])
            messages.success(request, _("Saved."))
    elif shelve_form.is_valid():
        actions.shelve(found, request.user, **shelve_form.cleaned_data)
        messages.success(request, _("Shelved. Alarms like this one stay silent for the time that you chose."))
    else:
        plan, shelves = found.workshop.plan, found.workshop.shelves.filter(until__gt=timezone.now())
        context = {
            "workshop": found.workshop,
            "alarm": found,
            "pictures": found.evidence.defer("jpeg"),
            "has_zone": found.kind in ZONE_KINDS and any(zone.slug == found.subject for zone in plan.zones),
            "cameras": [camera.slug for camera in plan.cameras],
            "shelves": [shelf for shelf in shelves if set(shelf.causes) & set(found.causes)],
            "note_form": note_form,
            "shelve_form": shelve_form,
        }
        return render(request, "alarms/alarm.html", context)
    return redirect("alarm", workshop, pk)


@requires(Role.SAFETY)
@require_POST
def end_shelf(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    actions.end_shelf(get_object_or_404(Shelf, workshop__slug=workshop, pk=pk), request.user)
    messages.success(request, _("These alarms sound again."))
    return redirect("alarms", workshop)


@requires(Role.VIEWER, write=Role.SAFETY)
def policy(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    form = PolicyForm(request.POST or None, value=place.plan.alarm_policy)
    if form.is_valid():
        set_policy(place, form.plan_fields(), request.user)
        messages.success(request, _("Saved. It applies now."))
        return redirect("alarm_policy", workshop)
    return render(request, "alarms/policy.html", {"workshop": place, "form": form})
