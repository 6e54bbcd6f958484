"""Telling the line what to do with a part."""

import uuid
from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from django.utils import timezone

from twin.layout.models import Workshop
from twin.outbox.messages import publish
from twin.outbox.models import Topic

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def publish_verdict(
    workshop: Workshop,
    record: Mapping[str, object],
    title: "StrOrPromise",
    body: "StrOrPromise",
    *,
    act_by: datetime | None,
    trigger: uuid.UUID | str | None = None,
) -> None:
    """Queue a record's ``station``, ``part``, ``verdict`` and ``route``, with whatever else it holds.

    ``act_by`` is when the part leaves the diverter; None for a decision that is made after it has. A trigger is
    answered once: what is decided afterwards is only news.
    """
    asked = workshop.triggers.filter(key=trigger).first() if trigger else None
    if trigger:
        unanswered = workshop.triggers.filter(key=trigger, route="", act_by__gt=timezone.now())
        if asked and act_by and act_by > timezone.now() and unanswered.update(**_answer(record)):
            act_by = min(act_by, asked.act_by)
        else:
            act_by = None
    payload = {**record, "trigger": {"key": asked.key, "id": asked.reference} if asked else None}
    publish(Topic.INSPECTION_VERDICT, workshop, payload, title, body, act_by=act_by)


def _answer(record: Mapping[str, object]) -> dict[str, str]:
    return {name: str(record[name]) for name in ("verdict", "route")}
