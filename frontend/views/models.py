"""The model registry: what is live, each model's versions, and one version's report."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.training import ImportForm
from frontend.views import model_reports
from hitl.training.booking import book_trial, obstacle_to, open_run
from hitl.training.trainers import trainers
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.registry import versions
from twin.registry.api import kept_by, version_or_404
from twin.registry.failures import failures_of
from twin.registry.kinds import KEEPERS, kinds, may_keep, require_keeper, slots_of
from twin.registry.models import Slot, Task, Version
from twin.registry.transfer import LARGEST_MB, import_model
from vision.errors import InputError


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, error.render(_))


@requires(Role.VIEWER)
def models(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    live = {task: versions.live_versions(site, Task(task)) for task in kinds}
    counted = Version.objects.filter(workshop=site).order_by().values_list("task", "subject").annotate(Count("pk"))
    counts = {(task, subject): count for task, subject, count in counted}
    rows = [
        {
            "slot": slot,
            "name": name,
            "live": live[slot.task].get(slot.subject),
            "count": counts.get((slot.task, slot.subject), 0),
            "keeper": may_keep(request.user, slot.task),
        }
        for slot, name in slots_of(site).items()
    ]
    failures = failures_of(version for by_subject in live.values() for version in by_subject.values())
    return render(request, "models/models.html", {"workshop": site, "failures": failures, "rows": rows})


@requires(Role.VIEWER, write=KEEPERS)
def model_slot(request: HttpRequest, workshop: str, task: str, subject: str = "") -> HttpResponse:
    site = workshop_or_404(workshop)
    if task not in kinds or (name := kinds[task].subjects(site).get(subject)) is None:
        raise Http404
    slot, form = Slot(site, Task(task), subject), ImportForm()
    if request.method == "POST":
        require_keeper(request.user, task)
        if (form := ImportForm(request.POST, request.FILES)).is_valid():
            upload = form.cleaned_data["file"]
            try:
                version = import_model(slot, upload.file, upload.name, request.user, form.cleaned_data["note"])
            except InputError as error:
                form.add_error("file", error.render(_))
            else:
                messages.success(request, _("The model is imported. It is not live until you deploy it."))
                return redirect("model_version", workshop, version.pk)
    live = versions.live_version(slot)
    newest_first = versions.versions_of(slot).defer("report").order_by("-number")
    context = {
        "workshop": site,
        "slot": slot,
        "name": name,
        "live": live,
        "failures": failures_of([live]),
        "fallback": live and versions.fallback_of(live),
        "page": Paginator(newest_first, 25).get_page(request.GET.get("page")),
        "keeper": may_keep(request.user, task),
        "trainable": task in trainers,
        "obstacle": task in trainers and obstacle_to(slot),
        "run": open_run(slot),
        "form": form,
        "takes_onnx": bool(kinds[task].import_onnx),
        "largest_mb": LARGEST_MB,
    }
    return render(request, "models/slot.html", context)


@requires(Role.VIEWER)
def model_version(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    version = version_or_404(workshop, pk)
    kind = kinds.get(version.task)
    context = {
        **(kind.panel_context(version) if kind else {}),
        "workshop": version.workshop,
        "version": version,
        "failures": failures_of([version]),
        "name": kind.subjects(version.workshop).get(version.subject) if kind else None,
        "keeper": may_keep(request.user, version.task),
        "trainable": version.task in trainers,
        "fallback": version.live and versions.fallback_of(version),
        "runs": version.runs.defer("losses").order_by("-pk")[:5],
        "data": model_reports.facts(version.data, version.task),
        "settings": model_reports.facts(version.settings, version.task),
        "report": model_reports.facts(version.report, version.task),
        "confusion": model_reports.confusion_in(version.report),
        "curve": model_reports.curve_chart(version.report),
        "panel": kind and kind.panel,
    }
    return render(request, "models/version.html", context)


@requires(KEEPERS)
@require_POST
def change_model(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    version = kept_by(request.user, workshop, pk)
    with refusal_shown(request):
        match request.POST.get("action"):
            case "deploy":
                versions.deploy(version, request.user)
                messages.success(request, _("%(version)s is live.") % {"version": version.name})
            case "rollback":
                version = versions.roll_back(version.slot, request.user, away_from=version)
                messages.success(request, _("Rolled back: %(version)s is live again.") % {"version": version.name})
            case "withdraw":
                if not (reason := request.POST.get("reason", "").replace("\0", "").strip()):
                    raise InputError("Say why it is withdrawn.")
                versions.withdraw(version, reason, request.user)
                messages.success(request, _("%(version)s is withdrawn.") % {"version": version.name})
            case "trial":
                return redirect("training_run", workshop, book_trial(version, request.user).pk)
    return redirect("model_version", workshop, version.pk)
