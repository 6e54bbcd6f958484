"""Pieces of the pages about models and training runs."""

import json

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_lazy, pgettext, pgettext_lazy

from frontend.templatetags.ui import badge
from frontend.views.model_reports import Comparison, comparisons
from hitl.training.models import Run, State
from twin.accounts.audit import COMMAND_LINE, SYSTEM
from twin.jobs.sending import Queue, has_worker
from twin.registry.models import Slot, Version

register = template.Library()
register.filter(comparisons)

STAGES = {
    "reading": gettext_lazy("Reading the samples"),
    "labelling": gettext_lazy("The teacher is labelling frames"),
    "training": pgettext_lazy("stage of a run", "Training"),
    "scoring": gettext_lazy("Scoring on the data kept apart"),
}
STOPS = {
    "time": gettext_lazy("It finished within its time."),
    "loss": gettext_lazy("The loss reached its threshold."),
    "oscillation": gettext_lazy("It had stopped improving."),
    "shift": gettext_lazy("The next shift was 40 minutes away."),
}
RUN_BADGES = {
    State.BOOKED: ("unknown", "calendar"),
    State.RUNNING: ("accent", "play"),
    State.DONE: ("ok", "ok"),
    State.FAILED: ("over", "error"),
    State.CANCELLED: ("unknown", "close"),
}


@register.simple_tag
def slot_url(slot: Slot) -> str:
    return reverse("model_slot", args=[slot.workshop.slug, slot.task, *filter(None, [slot.subject])])


@register.simple_tag
def version_badge(version: Version) -> SafeString:
    if version.live:
        return badge("ok", "ok", pgettext("model", "Live"))
    if version.withdrawn:
        return badge("over", "error", pgettext("model", "Withdrawn"))
    if version.deployed:
        return badge("unknown", "history", pgettext("model", "Archived"))
    if version.accepted is None:
        return badge("unknown", "unknown", pgettext("model", "Not tested"))
    if version.accepted:
        return badge("accent", "check", pgettext("model", "Accepted"))
    return badge("near", "warning", pgettext("model", "Refused"))


@register.simple_tag
def run_badge(run: Run) -> SafeString:
    return badge(*RUN_BADGES[State(run.state)], run.get_state_display())


@register.filter
def headline(version: Version) -> Comparison | None:
    return next((each for each in comparisons(version) if each.score is not None), None)


@register.filter
def stage_words(run: Run) -> object:
    return STAGES.get(run.stage or "reading") or gettext(run.stage)


@register.filter
def stop_words(run: Run) -> object:
    return STOPS.get(run.stopped_by, "")


@register.filter
def hindrance(run: Run) -> str:
    """Why a run that is due has not begun; empty while it is not due."""
    if run.due > timezone.now():
        return ""
    if not has_worker(Queue.TRAIN):
        return gettext("Waiting for a worker. “serve” starts one a few seconds after it starts itself.")
    if Run.objects.filter(state=State.RUNNING).exists():
        return gettext("Waiting for another run to end.")
    return gettext("About to start.")


@register.filter
def loss_chart(run: Run) -> dict[str, object]:
    line = {"label": gettext("Loss"), "values": [loss for _, loss in run.losses], "strong": True}
    return {"x_label": gettext("Training step"), "x": [step for step, _ in run.losses], "lines": [line]}


@register.filter
def as_json(value: object) -> str:
    """For an attribute: htmx drops script elements from what it swaps in, even those that hold data."""
    return json.dumps(value)


@register.filter
def figure(value: float | None) -> str:
    """A count as it is, and a share to three places."""
    return "–" if value is None else str(value) if isinstance(value, int) else f"{value:.3f}"


@register.filter
def actor(name: str) -> str:
    return gettext(name) if name in (SYSTEM, COMMAND_LINE) else name
