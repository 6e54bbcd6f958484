"""Scanning rigs: the operator's panel, scan plans and set-up."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.rigs import PlanForm, RigForm
from inspection.rig.api import rig_or_404
from inspection.rig.checks import camera_of, check_layout, check_runnable
from inspection.rig.gcode import program
from inspection.rig.models import Mode, Rig, ScanPlan
from inspection.rig.paths import Layout
from inspection.rig.plans import delete_plan, save_plan
from inspection.rig.rigs import delete_rig, save_rig
from inspection.rig.states import path_of, states_of
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from vision.errors import InputError

SCANS_SHOWN = 10


@requires(Role.VIEWER)
def rigs(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    rows = list(place.rigs.all())
    return render(request, "rigs/list.html", {"workshop": place, "rigs": list(zip(rows, states_of(rows), strict=True))})


@requires(Role.VIEWER)
def rig(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    found = rig_or_404(workshop, pk)
    context = {
        "workshop": found.workshop,
        "rig": found,
        "plans": found.plans.all(),
        "modes": Mode.choices,
        "scans": found.scans.select_related("record").defer("geometry")[:SCANS_SHOWN],
        "setting": {"limits": found.limits, "y_up": found.y_up},
    }
    if "scans" in request.GET:
        return render(request, "rigs/scans.html", context)
    try:
        context["station"], context["camera"] = camera_of(found)
    except InputError as error:
        context["unready"] = error.render(_)
    return render(request, "rigs/panel.html", context)


@requires(Role.SAFETY)
def edit_rig(request: HttpRequest, workshop: str, pk: int | None = None) -> HttpResponse:
    edited = rig_or_404(workshop, pk) if pk else Rig(workshop=workshop_or_404(workshop))
    form = RigForm(edited, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            saved = save_rig(form.filled(), request.user)
        except InputError as error:
            form.add_error(None, error.render(_))
        else:
            messages.success(request, _("Saved."))
            return redirect("rig", workshop, saved.pk)
    return render(request, "rigs/form.html", {"workshop": edited.workshop, "rig": edited, "form": form})


@requires(Role.SAFETY)
@require_POST
def remove_rig(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    removed = rig_or_404(workshop, pk)
    try:
        delete_rig(removed, request.user)
    except InputError as error:
        messages.error(request, error.render(_))
    else:
        messages.success(request, _("“%(name)s” was deleted.") % {"name": removed.name})
    return redirect("rigs", workshop)


@requires(Role.QUALITY)
def scan_plan(request: HttpRequest, workshop: str, pk: int, plan: int | None = None) -> HttpResponse:
    found = rig_or_404(workshop, pk)
    edited = get_object_or_404(found.plans, pk=plan) if plan else ScanPlan(rig=found)
    form = PlanForm(edited, request.POST if request.method == "POST" else None)
    if "preview" in request.GET:
        return _preview(found, form)
    if form.is_valid():
        try:
            _check_view(found, form.layout)
            edited.name = form.cleaned_data["name"]
            save_plan(edited, form.layout, request.user)
        except InputError as error:
            form.add_error(None, error.render(_))
        else:
            messages.success(request, _("Saved."))
            return redirect("scan_plan", workshop, pk, edited.pk)
    setting = {"limits": found.limits, "y_up": found.y_up}
    context = {"workshop": found.workshop, "rig": found, "plan": edited, "form": form, "setting": setting}
    return render(request, "rigs/plan.html", context)


@requires(Role.QUALITY)
@require_POST
def remove_scan_plan(request: HttpRequest, workshop: str, pk: int, plan: int) -> HttpResponse:
    removed = get_object_or_404(rig_or_404(workshop, pk).plans, pk=plan)
    delete_plan(removed, request.user)
    messages.success(request, _("“%(name)s” was deleted.") % {"name": removed.name})
    return redirect("rig", workshop, pk)


@requires(Role.VIEWER)
def scan_program(request: HttpRequest, workshop: str, pk: int, plan: int) -> HttpResponse:
    found = rig_or_404(workshop, pk)
    chosen = get_object_or_404(found.plans, pk=plan)
    try:
        check_runnable(found, chosen.layout)  # the limits may have been narrowed since it was saved
    except InputError as error:
        messages.error(request, error.render(_))
        return redirect("rig", workshop, pk)
    name = content_disposition_header(True, f"{slugify(chosen.name) or f'scan-{plan}'}.nc") or ""
    text = program(chosen.layout, found.stop_code)
    return HttpResponse(text, "text/plain; charset=ascii", headers={"Content-Disposition": name})


def _preview(found: Rig, form: PlanForm) -> HttpResponse:
    """A path that cannot be saved is still drawn, with the reason."""
    problems = [
        f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
        for name, errors in form.errors.items()
        if name != "name"
    ]
    if problems or not form.is_bound:
        return JsonResponse({"path": None, "problem": "".join(problems[:1])})
    try:
        _check_view(found, form.layout)
        check_layout(found, form.layout)
    except InputError as error:
        problems.append(error.render(_))
    return JsonResponse({"path": path_of(form.layout).model_dump(mode="json"), "problem": "".join(problems)})


def _check_view(found: Rig, layout: Layout) -> None:
    """A plan may be made before the station has its camera."""
    camera = None
    with suppress(InputError):
        camera = camera_of(found)[1]
    if camera:
        layout.mm_per_px(camera.image_size)
