"""Samples in small."""

from django import template
from django.utils.safestring import SafeString

from frontend.templatetags.ui import badge
from hitl.review.models import Labelled, Sample

register = template.Library()

MOST_OUTLINES = 100
BADGES: dict[str, tuple[str, str]] = {
    Labelled.NOT_YET: ("unknown", "unknown"),
    Labelled.MODEL: ("under", "flask"),
    Labelled.IMPORTED: ("accent", "upload"),
    Labelled.PERSON: ("ok", "check"),
}


@register.inclusion_tag("review/thumbnail.html", takes_context=True)
def thumbnail(context: template.Context, sample: Sample | None) -> dict[str, object]:
    outlines, unanswered = [], sample and sample.labelled != Labelled.PERSON
    for shape in sample.shapes[:MOST_OUTLINES] if sample else ():
        x1, y1, x2, y2 = shape.box
        corners = shape.polygon or ((x1, y1), (x2, y1), (x2, y2), (x1, y2))
        look = "rejected" if shape.negative else "asked" if shape.focus and unanswered else ""
        outlines.append({"points": " ".join(f"{x:.0f},{y:.0f}" for x, y in corners), "look": look})
    return {"workshop": context["workshop"], "sample": sample, "outlines": outlines}


@register.simple_tag
def labelled_badge(sample: Sample) -> SafeString:
    return badge(*BADGES[sample.labelled], sample.get_labelled_display())
