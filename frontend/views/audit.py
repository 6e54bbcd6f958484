"""The audit log, as a page and as CSV."""

import json
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from twin.accounts.access import requires
from twin.accounts.audit import COMMAND_LINE, SYSTEM
from twin.accounts.filters import AuditFilter
from twin.accounts.models import AuditEntry
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.spreadsheets import Row, csv_response

PAGE_SIZE = 50
LONGEST_SHOWN = 80
FIELD_NAMES = {
    "max_people": gettext_lazy("Most people"),
    "warn_people": gettext_lazy("Warning level"),
    "max_density": gettext_lazy("Highest density (people/m²)"),
    "no_lone_working": gettext_lazy("No lone working"),
    "no_entry": gettext_lazy("No entry"),
    "max_stay_s": gettext_lazy("Longest stay (s)"),
    "hold_s": gettext_lazy("Hold time (s)"),
    "release_s": gettext_lazy("Release time (s)"),
    "lasts_s": gettext_lazy("Lasts at most (s)"),
    "radius_m": gettext_lazy("Radius (m)"),
    "height_m": gettext_lazy("Height (m)"),
    "polygon": gettext_lazy("Outline"),
    "floor": gettext_lazy("Floor"),
    "walls": gettext_lazy("Walls"),
    "name": gettext_lazy("Name"),
    "role": gettext_lazy("Role"),
    "is_active": gettext_lazy("May sign in"),
    "source": gettext_lazy("Source"),
    "calibration": gettext_lazy("Calibration"),
    "cameras": gettext_lazy("Cameras"),
    "fps": gettext_lazy("Frames a second"),
    "image_size": gettext_lazy("Picture size"),
    "recording": gettext_lazy("Recording"),
    "counts_people": gettext_lazy("Counting people"),
    "kind": gettext_lazy("Kind"),
    "time_zone": gettext_lazy("Time zone"),
    "escalate_after_s": gettext_lazy("Escalate after (s)"),
    "evidence_days": gettext_lazy("Keep pictures (days)"),
    "blur_heads": gettext_lazy("Blur heads"),
}


class Change(NamedTuple):
    field: str
    old: str
    new: str


@requires(Role.SAFETY)
def audit(request: HttpRequest) -> HttpResponse:
    found = AuditFilter(request.GET, AuditEntry.objects.all())
    workshops = dict(Workshop.objects.values_list("slug", "name"))
    choices = {
        "actor": [(actor, _actor(actor)) for actor in _distinct("actor")],
        "action": [(action, _(action)) for action in _distinct("action")],
        "workshop": [(slug, workshops.get(slug, slug)) for slug in _distinct("workshop") if slug],
    }
    for name, options in choices.items():
        found.form.fields[name].widget = forms.Select(choices=[("", _("All")), *sorted(options, key=lambda o: o[1])])
    page = Paginator(found.qs, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [
        {
            "time": entry.time,
            "actor": _actor(entry.actor),
            "action": _(entry.action),
            "subject": entry.subject,
            "workshop": workshops.get(entry.workshop, entry.workshop),
            "changes": [Change(*(Truncator(text).chars(LONGEST_SHOWN) for text in each)) for each in _changes(entry)],
        }
        for entry in page
    ]
    return render(request, "accounts/audit.html", {"form": found.form, "page": page, "rows": rows})


@requires(Role.SAFETY)
def audit_csv(request: HttpRequest) -> StreamingHttpResponse:
    """A row for each field that changed."""
    entries = AuditFilter(request.GET, AuditEntry.objects.all()).qs
    zone, translated, actors = timezone.get_current_timezone(), cache(_), cache(_actor)

    def rows_of(entry: AuditEntry) -> list[Row]:
        start = (entry.time.astimezone(zone), actors(entry.actor), translated(entry.action), entry.workshop)
        return [(*start, entry.subject, *change) for change in _changes(entry) or [Change("", "", "")]]

    time = _("Time (%(zone)s)") % {"zone": zone}
    header = (time, _("Who"), _("What"), _("Workshop"), _("Subject"), _("Field"), _("Before"), _("After"))
    return csv_response("audit-log.csv", header, (row for entry in entries.iterator() for row in rows_of(entry)))


def _distinct(column: str) -> Iterator[str]:
    return iter(AuditEntry.objects.order_by(column).values_list(column, flat=True).distinct())


def _actor(name: str) -> str:
    return _(name) if name in (COMMAND_LINE, SYSTEM) else name


def _changes(entry: AuditEntry) -> list[Change]:
    return [
        Change(
            str(FIELD_NAMES.get(field) or capfirst(_(field).replace("_", " "))), _value(field, old), _value(field, new)
        )
        for field, (old, new) in entry.changes.items()
    ]


def _value(field: str, value: object) -> str:
    match value:
        case None | "" | []:
            return ""
        case bool():
            return _("Yes") if value else _("No")
        case float():
            return f"{value:.12g}"
        case str():
            return str(Role(value).label) if field == "role" and value in Role.values else value
        case list() if all(isinstance(item, str) for item in value):
            return ", ".join(value)
    return json.dumps(value, ensure_ascii=False)
