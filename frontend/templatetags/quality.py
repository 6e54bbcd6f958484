"""Verdicts, routes and defects as people read them."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from frontend.templatetags.ui import badge
from frontend.views.model_reports import confusion_in
from inspection.quality.classes import title_of
from inspection.quality.defects import defects_of
from inspection.quality.models import Record, Route, Standing, Tier
from inspection.quality.parts import standing_of
from inspection.quality.shelves import Shelves
from inspection.quality.watching import percent
from twin.registry.models import Task

register = template.Library()
register.filter("class_title", title_of)
register.filter("defects", defects_of)
register.filter("standing", standing_of)
register.filter("confusion", confusion_in)

LOOKS: dict[str, tuple[str, str]] = {
    Standing.MISSING: ("unknown", "unknown"),
    Standing.PASS: ("ok", "ok"),
    Standing.CONCESSION: ("under", "check"),
    Standing.REVIEW: ("near", "clock"),
    Standing.FAIL: ("over", "error"),
}
MARKED_SHARE = 26  # a box's number is this many times smaller than the picture


@register.filter
def share(value: float | None) -> str:
    return "–" if value is None else percent(value)


@register.filter
def measured(value: float | None) -> str:
    return "–" if value is None else f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}"


@register.filter
def tone(standing: str) -> str:
    return LOOKS[standing][0]


@register.filter
def standing_title(standing: str) -> str:
    return str(Standing(standing).label)


@register.filter
def route_title(route: str) -> str:
    return str(Route(route).label)


@register.filter
def tier_title(tier: str) -> str:
    return str(Tier(tier).label)


@register.filter
def task_title(task: str) -> str:
    return str(Task(task).label)


@register.simple_tag
def standing_badge(standing: str) -> SafeString:
    return badge(*LOOKS[standing], Standing(standing).label)


@register.simple_tag
def picture_url(record: Record, kind: str) -> str:
    return reverse("api-record-picture", args=[record.workshop.slug, record.pk, kind])


@register.simple_tag(takes_context=True)
def picture_trouble(context: template.Context, record: Record) -> str:
    """Why its picture cannot be shown, if it has one."""
    shelves = vars(context["request"]).setdefault("shelves", Shelves())
    trouble = shelves.trouble(record.picture) if record.picture else None
    return trouble.render(gettext) if trouble else ""


@register.inclusion_tag("quality/picture.html", takes_context=True)
def marked_picture(context: template.Context, record: Record) -> dict[str, Any]:
    letter = max(record.width, record.height) / MARKED_SHARE
    letter = min(letter, min(record.width, record.height) / 4)
    marks = [
        {"box": each.box, "size": each.size_px, "text_y": max(each.box[1] - letter / 4, letter)}
        for each in defects_of(record)
    ]
    return {"record": record, "marks": marks, "letter": letter, "trouble": picture_trouble(context, record)}
