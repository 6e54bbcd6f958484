"""Teaching a workstation: its classes, the examples, training, and what came of it."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from frontend.forms.workstations import TrainActionsForm, TrainForm
from frontend.views.model_reports import curve_chart
from frontend.views.workstations import about
from hitl.review.queue import open_items
from hitl.teaching import lessons, syllabus
from hitl.teaching.api import shown
from hitl.teaching.clips import delete_clip
from hitl.teaching.kinds import MEASURES
from hitl.teaching.models import Clip
from hitl.teaching.results import results
from hitl.teaching.upkeep import keeping_of
from hitl.training.booking import book, latest_run, obstacle_to
from hitl.training.trainers import rules_of
from twin.accounts.access import requires
from twin.layout.plans import workshop_or_404
from twin.registry.models import Slot, Task
from twin.registry.versions import deploy, live_version, versions_of
from twin.workstations.benches import ENGINEERS, bench_or_404
from twin.workstations.models import Bench
from twin.workstations.taught import taught
from vision.errors import InputError

BUSY = (Clip.State.RECORDING, Clip.State.CONVERTING)


@requires(ENGINEERS)
def teach(request: HttpRequest, workshop: str, station: str, task: str) -> HttpResponse:
    bench = bench_or_404(workshop_or_404(workshop), station)
    if task not in syllabus.TASKS:
        raise Http404
    slot = bench.slot(Task(task))
    form = _train_form(request, bench, slot)
    if request.method == "POST":
        try:
            if section := _carry_out(request, bench, slot, form):
                return redirect(f"{request.path}#{section}")
        except InputError as error:
            messages.error(request, error.render(gettext))
            return redirect(request.path)
    context = about(bench, "teach") | _examples(bench, slot) | _clips(bench, task) | _outcome(slot)
    return render(request, "teaching/teach.html", context | {"form": form, "obstacle": obstacle_to(slot)})


@requires(ENGINEERS)
def clip_list(request: HttpRequest, workshop: str, station: str) -> HttpResponse:
    bench, task = bench_or_404(workshop_or_404(workshop), station), request.GET.get("task")
    return render(request, "teaching/clips.html", _clips(bench, task if task in syllabus.TASKS else Task.ACTIONS))


@requires(ENGINEERS)
def clip(request: HttpRequest, workshop: str, station: str, pk: int) -> HttpResponse:
    bench = bench_or_404(workshop_or_404(workshop), station)
    marked = get_object_or_404(bench.clips, pk=pk, state=Clip.State.READY)
    return render(request, "teaching/clip.html", about(bench, "teach") | {"clip": marked, "clip_facts": shown(marked)})


def _train_form(request: HttpRequest, bench: Bench, slot: Slot) -> TrainForm:
    method, data = syllabus.syllabus_of(bench), request.POST if "train" in request.POST else None
    initial = {"minutes": float(rules_of(bench.workshop, slot.task).minutes)}
    if slot.task != Task.ACTIONS:
        return TrainForm(data, initial=initial)
    form = TrainActionsForm(data, initial={**initial, "variant": method.variant, "own_encoder": method.own_encoder})
    if live_version(bench.slot(Task.TOOLS)) is None:
        form.fields["own_encoder"].disabled, form.initial["own_encoder"] = True, False
    return form


def _carry_out(request: HttpRequest, bench: Bench, slot: Slot, form: TrainForm) -> str | None:
    """Returns the section to show next; None when the form has errors."""
    posted, actor = request.POST, request.user
    if "train" in posted:
        if not form.is_valid():
            return None
        if isinstance(form, TrainActionsForm):
            syllabus.set_method(bench, form.cleaned_data["variant"], bool(form.cleaned_data["own_encoder"]))
        book(slot, actor, now=posted["train"] == "now", minutes=form.cleaned_data["minutes"], deploy=False)
        return "train"
    if "deploy" in posted:
        deploy(get_object_or_404(versions_of(slot), pk=_number(posted["deploy"])), actor)
        messages.success(request, gettext("Deployed. The workstation uses it within a few seconds."))
        return "results"
    if "delete" in posted:
        delete_clip(get_object_or_404(bench.clips, pk=_number(posted["delete"])), actor)
        return "examples"
    if "template" in posted:
        syllabus.add_template(slot, posted["template"], actor)
    elif "remove" in posted:
        syllabus.remove_class(slot, posted["remove"], actor)
    else:
        syllabus.add_classes(slot, [posted.get("name", "")], actor)
    return "classes"


def _number(text: object) -> int:
    if not (isinstance(text, str) and text.isdecimal() and len(text) < 10):
        raise Http404
    return int(text)


def _examples(bench: Bench, slot: Slot) -> dict[str, Any]:
    counts = syllabus.examples(slot)
    return {
        "classes": [(name, counts.get(name, 0)) for name in syllabus.classes(slot)],
        "in_service": taught(bench).get(slot.task, ()),
        "templates": syllabus.TEMPLATES,
        "labelled": lessons.labelled(slot).count(),
        "waiting": open_items(slot).count(),
        "keeping": keeping_of(bench.workshop),
    }


def _clips(bench: Bench, task: str) -> dict[str, Any]:
    clips = list(bench.clips.order_by("-pk"))
    return {
        "workshop": bench.workshop,
        "bench": bench,
        "task": task,
        "clips": clips,
        "busy": any(each.state in BUSY for each in clips),
        "recorded_s": bench.report.get("recorded_s") or 0,
    }


def _outcome(slot: Slot) -> dict[str, Any]:
    """The newest version, beside the one that was live when it was judged."""
    version = versions_of(slot).last()
    context = {"run": latest_run(slot), "version": version, "live": live_version(slot)}
    if version is None:
        return context
    scores = [
        (label, version.scores[key], version.rival_scores.get(key))
        for key, label in MEASURES[slot.task].items()
        if version.scores.get(key) is not None
    ]
    return {**context, "scores": scores, "curve": curve_chart(version.report), **results(version)}
