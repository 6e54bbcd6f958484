"""The small pieces that every page's template uses."""

from django import template
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy

from frontend.shell import Shell
from twin.alarms.wording import CAMERA_FAULTS, duration
from twin.layout.models import Workshop

register = template.Library()
register.filter(duration)

STATE_WORDS = {
    "ok": gettext_lazy("OK"),
    "near": gettext_lazy("Near limit"),
    "over": gettext_lazy("Over limit"),
    "under": gettext_lazy("Working alone"),
    "unknown": gettext_lazy("Unknown"),
}
CAMERA_BADGES = {
    "ok": ("ok", "ok", gettext_lazy("Working")),
    **{fault: ("over", "offline" if fault == "offline" else "warning", word) for fault, word in CAMERA_FAULTS.items()},
    "uncalibrated": ("unknown", "target", gettext_lazy("Not calibrated")),
}


@register.simple_tag
def zone_tool_url(workshop: Workshop) -> str:
    """The plan's editor, with the tool that draws zones in hand."""
    return reverse("editor", args=[workshop.slug]) + "#zone"


@register.simple_tag(takes_context=True)
def shell(context: template.Context) -> Shell:
    """Django renders the page for a server error with no request, so that it needs no database."""
    return Shell(context.get("request") or HttpRequest())


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<span class="icon icon-{}" aria-hidden="true"></span>', name)


@register.simple_tag
def script(page: str) -> SafeString:
    return format_html('<script type="module" src="{}"></script>', static(f"dist/{page}.js"))


@register.simple_tag
def badge(tone: str, symbol: str, text: object) -> SafeString:
    return format_html('<span class="badge {}">{}<span>{}</span></span>', tone, icon(symbol), text)


@register.simple_tag
def state_badge(state: str | None) -> SafeString:
    known = state if state in STATE_WORDS else "unknown"
    return badge(known, known, STATE_WORDS[known])


@register.simple_tag
def camera_badge(status: str | None) -> SafeString:
    return badge(*CAMERA_BADGES[status]) if status in CAMERA_BADGES else state_badge(None)
