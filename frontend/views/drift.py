"""Month against score, for every version."""

import time
from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from frontend.views.model_reports import labels_of
from hitl.training.drift import drifts, is_scoring, months_of, request_scoring, scores_by_month, unscored
from hitl.training.periods import next_period
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.registry.kinds import KEEPERS, may_keep, require_keeper, slots_of
from twin.registry.models import Slot, Version
from twin.registry.versions import live_version, versions_of

VERSIONS_A_PAGE = 10
NOTABLE_DROP = 0.05


@requires(Role.VIEWER, write=KEEPERS)
def drift(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    slots = {slot: name for slot, name in slots_of(site).items() if slot.task in drifts}
    slot = next((each for each in slots if str(each) == request.GET.get("model")), next(iter(slots), None))
    context: dict[str, object] = {"workshop": site, "slots": slots, "slot": slot}
    if slot and request.method == "POST":
        require_keeper(request.user, slot.task)
        request_scoring(slot)
        return redirect(request.get_full_path())
    if slot:
        context |= {"scoring": (scoring := is_scoring(slot)), "waiting": len(unscored(slot))}
        if "HX-Request" in request.headers:
            return render(request, "training/scoring.html", context) if scoring else HttpResponseClientRefresh()
        context |= _history(slot, request.GET.get("page"))
        context |= {"keeper": may_keep(request.user, slot.task), "period": next_period(site, time.time())}
    return render(request, "training/drift.html", context)


def _history(slot: Slot, page_number: str | None) -> dict[str, object]:
    """The live version is on every page, to compare the others with."""
    live, months, measure = live_version(slot), months_of(slot), drifts[slot.task].measure
    others = versions_of(slot).filter(live=False, month_scores__isnull=False).defer("report").distinct()
    page = Paginator(others.order_by("-number"), VERSIONS_A_PAGE).get_page(page_number)
    shown = [*filter(None, [live]), *page]
    scores = scores_by_month(shown)
    rows = [(each, [scores[each.pk].get(month.month, {}).get(measure) for month in months]) for each in shown]
    chart = {
        "x_label": _("Month"),
        "x": [_month_number(month.month) for month in months],
        "names": [date_format(month.month, "Y-m") for month in months],
        "lines": [_line(version, values) for version, values in rows],
        "shares": True,
    }
    return {
        "months": months,
        "measure": labels_of(slot.task).get(measure, measure),
        "page": page,
        "rows": rows,
        "chart": chart if any(scores.values()) else None,
        "drop": _drop(rows[0][1]) if live else None,
    }


def _month_number(month: date) -> int:
    return month.year * 12 + month.month


def _line(version: Version, values: list[float | None]) -> dict[str, object]:
    label = _("%(version)s (live)") % {"version": version.name} if version.live else version.name
    return {"label": label, "values": values, "strong": version.live, "dashed": not version.deployed}


def _drop(values: list[float | None]) -> dict[str, float] | None:
    known = [value for value in values if value is not None]
    return {"best": max(known), "latest": known[-1]} if known and max(known) - known[-1] >= NOTABLE_DROP else None
