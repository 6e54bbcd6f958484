"""Gestures and finished steps, for the equipment that works beside a person."""

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from twin.outbox.messages import publish
from twin.outbox.models import Topic
from twin.workstations.models import Bench, Cycle, Span, moment
from twin.workstations.work import Done


def tell_gesture(bench: Bench, part: str, span: Span, known: float, *, cut_short: bool = False) -> None:
    """Its start while the span is open, and otherwise its end. ``known`` is when that was found out."""
    facts = {"gesture": span.name, "confidence": round(span.confidence, 3), "at": round(span.start, 3)}
    if not span.open:
        facts |= {"at": round(span.end, 3), "duration_s": round(span.end - span.start, 3), "cut_short": cut_short}
    _tell(Topic.GESTURE_STARTED if span.open else Topic.GESTURE_ENDED, bench, part, span.name, facts, known)


def tell_step(bench: Bench, cycle: Cycle, action: str, done: Done) -> None:
    facts = {"step": action, "number": done.place + 1, "cycle": cycle.pk}
    times = {"at": round(done.time, 3), "duration_s": round(done.seconds, 3)}
    _tell(Topic.STEP_DONE, bench, cycle.part, action, {**facts, **times}, done.time)


def _tell(topic: Topic, bench: Bench, part: str, name: str, facts: dict[str, object], time: float) -> None:
    payload = {"station": bench.slug, "station_name": bench.name, "part": part, **facts}
    body = format_lazy(_("{name} at {station}"), name=name, station=bench.name)
    publish(topic, bench.workshop, payload, topic.label, body, happened=moment(time))
