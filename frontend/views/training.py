"""Training runs, and when they happen."""

import time

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from frontend.forms.training import RulesForm, WindowForm
from frontend.views.models import refusal_shown
from hitl.training import booking, preferences
from hitl.training.api import run_or_404
from hitl.training.models import OPEN, Run
from hitl.training.periods import next_period
from hitl.training.trainers import rules_of, trainers
from twin.accounts.access import requires
from twin.accounts.callers import may
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.registry.kinds import KEEPERS, find_slot, kinds, may_keep, require_keeper, slots_of
from twin.registry.models import Task
from vision.errors import InputError

MODELS_OFFERED = 12  # each takes queries to tell whether it can be trained


@requires(Role.VIEWER, write=KEEPERS)
def training_runs(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    if request.method == "POST":
        with refusal_shown(request):
            slot = find_slot(site, request.POST.get("task", ""), request.POST.get("subject", ""))
            require_keeper(request.user, slot.task)
            return redirect("training_run", workshop, booking.book(slot, request.user, now="now" in request.POST).pk)
        return redirect("training_runs", workshop)
    runs = Run.objects.filter(workshop=site).select_related("workshop", "version")
    runs, slots = runs.defer("losses", "notes", "version__report"), slots_of(site)
    page = Paginator(runs.exclude(state__in=OPEN).order_by("-ended"), 20).get_page(request.GET.get("page"))
    trainable = [slot for slot in slots if slot.task in trainers and may_keep(request.user, slot.task)]
    context = {
        "workshop": site,
        "period": next_period(site, time.time()),
        "open_runs": [(run, slots.get(run.slot)) for run in runs.filter(state__in=OPEN).order_by("-state", "due")],
        "page": page,
        "past_runs": [(run, slots.get(run.slot)) for run in page],
        "trainable": [(slot, slots[slot], booking.obstacle_to(slot)) for slot in trainable[:MODELS_OFFERED]],
        "more_models": len(trainable) > MODELS_OFFERED,
    }
    return render(request, "training/runs.html", context)


@requires(Role.VIEWER, write=KEEPERS)
def training_run(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    run = run_or_404(workshop, pk)
    if request.method == "POST":
        require_keeper(request.user, run.task)
        with refusal_shown(request):
            if action := {"start": booking.start_now, "cancel": booking.cancel}.get(request.POST.get("action", "")):
                action(run, request.user)
        return redirect("training_run", workshop, pk)
    context = {
        "workshop": run.workshop,
        "run": run,
        "name": kinds[run.task].subjects(run.workshop).get(run.subject) if run.task in kinds else None,
        "keeper": may_keep(request.user, run.task),
        "charted": True,
    }
    return render(request, "training/run.html", context)


@requires(Role.VIEWER)
def training_progress(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    """Polled by any page that shows a run, which is loaded afresh when the run has ended."""
    run = run_or_404(workshop, pk)
    if not run.is_open or ("chart" in request.GET and request.GET["chart"] != run.state):
        return HttpResponseClientRefresh()
    return render(request, "training/progress.html", {"run": run, "charted": "chart" in request.GET})


@requires(Role.VIEWER, write=KEEPERS)
def training_settings(request: HttpRequest, workshop: str) -> HttpResponse:
    site, changed = workshop_or_404(workshop), request.POST.get("change")
    window = preferences.window_of(site)
    window_form = WindowForm(request.POST if changed == "window" else None, initial=vars(window) if window else {})
    forms = {
        task: RulesForm(request.POST if changed == task else None, prefix=task, initial=vars(rules_of(site, task)))
        for task in Task
        if task in trainers
    }
    if changed and _saved(request, site, changed, window_form, forms):
        messages.success(request, _("Saved. It applies to the runs that start from now on."))
        return redirect("training_settings", workshop)
    context = {
        "workshop": site,
        "period": next_period(site, time.time()),
        "window": window,
        "window_form": window_form,
        "rules": [(task, form, may_keep(request.user, task)) for task, form in forms.items()],
    }
    return render(request, "training/settings.html", context)


def _saved(
    request: HttpRequest, site: Workshop, changed: str, window: WindowForm, rules: dict[Task, RulesForm]
) -> bool:
    if changed in rules:
        require_keeper(request.user, changed)
        if valid := (form := rules[Task(changed)]).is_valid():
            preferences.set_rules(site, changed, request.user, **form.cleaned_data)
        return valid
    if not may(request.user, Role.SAFETY):
        raise PermissionDenied
    if changed == "no-window":
        preferences.clear_window(site, request.user)
        return True
    if window.is_valid():
        try:
            preferences.set_window(site, **window.cleaned_data, actor=request.user)
        except InputError as error:
            window.add_error("end", error.render(_))
    return window.is_valid()
