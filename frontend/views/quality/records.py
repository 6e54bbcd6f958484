"""The history, one record, and one part."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from frontend.forms.quality import OverrideForm
from frontend.views.models import refusal_shown
from inspection.quality import library, lists, overrides, tracing
from inspection.quality.api.records import record_or_404
from inspection.quality.export import MOST_EXCEL_ROWS
from inspection.quality.models import Part, Standing
from inspection.quality.parts import standing_of
from inspection.quality.selection import Selection, in_full, page_of
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.workstations.parts import cycles_of_part
from vision.errors import InputError

PAGE_SIZE = 50
MOST_OF_A_PART = 20


@requires(Role.VIEWER)
def history(request: HttpRequest, workshop: str) -> HttpResponse:
    form = Selection(workshop_or_404(workshop), request.GET)
    form.offer_choices()
    context: dict[str, Any] = {"workshop": form.workshop, "form": form, "filtered": form.has_changed()}
    if form.is_valid():
        (records, count), before = form.records(), request.GET.get("before", "")[:18]
        page, more = page_of(records, int(before) if before.isdecimal() else None, PAGE_SIZE)
        if count is None and not (more or before):
            count = len(page)
        context |= {"records": page, "count": count, "older": more and page[-1].pk, "paged": bool(before)}
        context["fits_excel"] = (count or 0) <= MOST_EXCEL_ROWS
    return render(request, "quality/history.html", context)


@requires(Role.VIEWER, write=Role.QUALITY)
def record(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    found = record_or_404(workshop, pk)
    if "canvas" in request.POST:
        with refusal_shown(request):
            return redirect("review_item", workshop, overrides.recheck(found).pk)
        return redirect("quality_record", workshop, pk)
    form = OverrideForm(request.POST or None, found)
    if form.is_valid():
        try:
            now = overrides.override(found, request.user, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, error.render(_))
        else:
            outcome = {"verdict": Standing(standing_of(now)).label, "route": now.get_route_display()}
            messages.success(request, _("Recorded. Verdict: %(verdict)s. Route: %(route)s.") % outcome)
            return redirect("quality_record", workshop, pk)
    context: dict[str, Any] = {
        "workshop": found.workshop,
        "record": found,
        "form": form,
        "queued": library.open_items(found).exclude(sample=None).exists(),
        "cycles": cycles_of_part(found.workshop, found.part.code),
        "has_others": found.part.records.exclude(pk=pk).exists(),
    }
    if batch := found.part.batch:
        context["next_failure"] = tracing.failures(batch).filter(pk__gt=pk).values_list("pk", flat=True).first()
        context["certificate"] = batch.certificates.defer("content").first()
    return render(request, "quality/record.html", context)


@requires(Role.VIEWER, write=Role.QUALITY)
def part(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    site = workshop_or_404(workshop)
    found = get_object_or_404(Part.objects.select_related("batch", "product"), product__workshop=site, pk=pk)
    if request.method == "POST":
        with refusal_shown(request):
            lists.strike_off(found, request.user)
            messages.success(request, _("%(part)s is no longer on the list.") % {"part": found.code})
            return redirect("batch", workshop, found.batch_id)
    context = {
        "workshop": site,
        "part": found,
        "records": in_full(found.records.order_by("-time", "-id"))[:MOST_OF_A_PART],
        "more": found.records.all()[MOST_OF_A_PART:].exists(),
        "cycles": cycles_of_part(site, found.code),
    }
    return render(request, "quality/part.html", context)
