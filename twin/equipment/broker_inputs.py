"""What a message on ``PREFIX/WORKSHOP/in/KIND/SUBJECT`` means. All of this runs in the keeper's thread."""

import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from django.utils import timezone
from pydantic import BaseModel, Field, ValidationError

from twin.equipment.inputs import hold, sender_of, take_operation, take_part, take_trigger
from twin.equipment.models import Trigger
from twin.layout.models import Workshop
from twin.outbox.models import Receiver, stored_problem
from twin.plan.limits import MAX_RELAXED_S
from vision.errors import InputError

MOST_SHOWN = 200
MOST_WAITING = 500
REPEAT_WITHIN = timedelta(seconds=60)  # an id that comes again within this is not a new trigger


class Said(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    """A message is a JSON object with these fields, or just the text of the first."""


class Operation(Said):
    operation: str | None
    lasts_s: float = Field(default=30, ge=1, le=MAX_RELAXED_S)


class Part(Said):
    part: str | None


class Asking(Said):
    id: str = Field(min_length=1, max_length=64, pattern=r"^[^\x00-\x1f]+$")
    part: str | None = None
    within_s: float = Field(default=5, ge=0.5, le=600)


SaidT = TypeVar("SaidT", bound=Said)


class BrokerInputs:
    def __init__(self, link: Receiver) -> None:
        self.heard: dict[str, dict[str, Any]] = {}  # the newest on each topic
        self.replies: deque[tuple[str, dict[str, Any]]] = deque(maxlen=2 * MOST_WAITING)
        self._link = link
        self._parts: dict[tuple[str, str], str] = {}
        self._waiting: set[int] = set()

    def take(self, slug: str, kind: str, subject: str, text: str, retained: bool, at: float) -> None:
        problem = None
        try:
            if (workshop := Workshop.objects.filter(slug=slug).first()) is None:
                raise InputError("There is no workshop “%(workshop)s”.", workshop=slug)
            if retained:
                self._take_retained(workshop, kind, subject)
            elif kind == "operation":
                self._take_operation(workshop, subject, text, at)
            elif kind == "part":
                self._take_part(workshop, subject, text)
            elif kind == "trigger":
                self._take_trigger(workshop, subject, _parse(Asking, text), at)
            else:
                raise InputError("An input is an operation, a part or a trigger.")
        except InputError as error:
            problem = error
        topic = f"{slug}/in/{kind}/{subject}"
        shown = "".join(character for character in text[:200] if character.isprintable())
        self.heard.pop(topic, None)
        self.heard[topic] = {"topic": topic, "value": shown, "at": at, "problem": stored_problem(problem)}
        if len(self.heard) > MOST_SHOWN:
            del self.heard[next(iter(self.heard))]

    def answer(self) -> None:
        """Reply to the triggers that have their verdict, or have run out of time."""
        if not self._waiting:
            return
        waiting = Trigger.objects.filter(pk__in=self._waiting)
        if (overdue := waiting.filter(route="", act_by__lte=timezone.now())).exists():
            hold(overdue)
        triggers = list(waiting.select_related("workshop").order_by("id"))
        self._waiting = {trigger.pk for trigger in triggers if not trigger.route}
        for trigger in triggers:
            if trigger.route:
                outcome = {"verdict": trigger.verdict or None, "route": trigger.route, "problem": trigger.problem_text}
                self._reply(trigger, "answered", outcome)

    def lose(self) -> None:
        parts, self._parts = self._parts, {}
        for slug, station in parts:
            with suppress(InputError, Workshop.DoesNotExist):
                take_part(Workshop.objects.get(slug=slug), station, "")

    def _take_retained(self, workshop: Workshop, kind: str, subject: str) -> None:
        """It may be any age. All that it shows is that a machine speaks for this zone."""
        if kind == "operation" and not workshop.switches.filter(zone=subject, sender=sender_of(self._link)).exists():
            take_operation(self._link, workshop, subject, None, 0)
        raise InputError("The broker had kept this message, so it may be old. It was not acted on.")

    def _take_operation(self, workshop: Workshop, zone: str, text: str, at: float) -> None:
        if not text:  # which is how a retained message is cleared
            return
        try:
            said = _parse(Operation, text)
        except InputError:
            take_operation(self._link, workshop, zone, None, 0)
            raise
        found, named = workshop.plan.zone(zone), said.operation or ""
        known = [each.slug for each in found.operations] if found else []
        named = "" if named.lower() == "normal" and "normal" not in known else named.lower()
        take_operation(self._link, workshop, zone, named, at + said.lasts_s - time.time())
        if named and named not in known:
            raise InputError("The zone has no such operation, so its strictest limits apply.")

    def _take_part(self, workshop: Workshop, station: str, text: str) -> None:
        self._parts.pop((workshop.slug, station), None)
        try:
            part = _parse(Part, text).part or ""
        except InputError:
            take_part(workshop, station, "")
            raise
        take_part(workshop, station, part)
        self._parts[workshop.slug, station] = part

    def _take_trigger(self, workshop: Workshop, station: str, asking: Asking, at: float) -> None:
        created = datetime.fromtimestamp(at, UTC)
        part = self._parts.get((workshop.slug, station), "") if asking.part is None else asking.part
        own = {"workshop": workshop, "link": self._link, "station": station, "reference": asking.id}
        trigger = Trigger.objects.filter(**own, created__gt=created - REPEAT_WITHIN).first()
        if trigger is None:
            trigger = Trigger(**own, part=part, created=created, act_by=created + timedelta(seconds=asking.within_s))
            busy = InputError("Too many triggers are waiting for their verdicts.")
            take_trigger(trigger, busy if len(self._waiting) >= MOST_WAITING else None)
        elif trigger.route or trigger.part != part:
            # Answering as before could pass another part that happens to have been given the same id.
            trigger = Trigger(**own, part=part, created=created, act_by=created)
            take_trigger(trigger, InputError("This id was used less than a minute ago. Give each trigger a new one."))
        self._waiting.add(trigger.pk)
        self._reply(trigger, "accepted", {"act_by": trigger.act_by.timestamp()})

    def _reply(self, trigger: Trigger, step: str, fields: dict[str, Any]) -> None:
        topic = f"{trigger.workshop.slug}/trigger/{trigger.station}/{step}"
        self.replies.append((topic, {"id": trigger.reference, "part": trigger.part, **fields}))


def _parse(shape: type[SaidT], text: str) -> SaidT:
    first = next(iter(shape.model_fields))
    try:
        return shape.model_validate_json(text) if text.startswith("{") else shape.model_validate({first: text})
    except ValidationError as error:
        field = next(iter(error.errors()[0]["loc"]), first)
        raise InputError("This is not valid JSON, or its “%(field)s” is missing or wrong.", field=field) from None
