"""Verdicts for the line and for whoever else listens."""

from datetime import datetime

from django.conf import settings
from django.urls import reverse
from django.utils.functional import lazystr
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from inspection.quality.classes import TITLES
from inspection.quality.models import Record, Route, Verdict
from twin.equipment.verdicts import publish_verdict


def record_path(record: Record) -> str:
    return reverse("quality_record", args=[record.workshop.slug, record.pk])


def announce(record: Record, action: str, act_by: datetime | None = None) -> None:
    """Only a message with ``act_by`` can move a diverter."""
    part, url = record.part, settings.TWIN_URL + record_path(record)
    payload = {
        "record": record.pk,
        "station": record.station,
        "station_name": record.station_name,
        "product": record.product.slug,
        "part": part.code,
        "batch": part.batch.code if part.batch else "",
        "taken": record.time,
        "action": action,
        "url": url,
    }
    fields = ("verdict", "route", "label", "confidence", "decided_by", "reason", "concession", "source")
    title = format_lazy("{}: {}", part.code, Verdict(record.verdict).label)
    body = format_lazy(
        _("Product: {product}\nFound: {label}\nRoute: {route}\n{url}"),
        product=record.product.name,
        label=lazystr(TITLES.get(record.label, record.label or "–")),
        route=Route(record.route).label,
        url=url,
    )
    payload |= {field: getattr(record, field) for field in fields}
    publish_verdict(record.workshop, payload, title, body, act_by=act_by, trigger=record.trigger)
