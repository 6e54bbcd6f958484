"""How the rest of the twin sends word to the outside."""

import json
import uuid
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from twin.layout.models import Workshop
from twin.live.sharing import Bell
from twin.outbox.models import LINE_LANES, Delivery, Lane, Receiver, Topic

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

GESTURE_KEEPS = timedelta(seconds=2)

news = Bell("outbox")  # wakes the dispatcher


def receivers_of(workshop: Workshop) -> QuerySet[Receiver]:
    return Receiver.objects.filter(Q(workshop=None) | Q(workshop=workshop), enabled=True)


def calls_for_help(topics: list[str]) -> bool:
    return Topic.ALARM_OPENED in topics or Topic.ALARM_ESCALATED in topics


def has_receivers(workshop: Workshop) -> bool:
    """Whether anyone outside the browser would hear of an alarm that no one attends to."""
    return any(map(calls_for_help, receivers_of(workshop).values_list("topics", flat=True)))


def publish(
    topic: str,
    workshop: Workshop,
    payload: Mapping[str, object],
    title: "StrOrPromise",
    body: "StrOrPromise",
    *,
    happened: datetime | None = None,
    act_by: datetime | None = None,
) -> None:
    """Queue a message in the caller's transaction. A lazy title or body is worded in each receiver's language.

    A gesture is dropped unless it can be sent soon after it ``happened``. A verdict is marked late after ``act_by``,
    or without it.
    """
    message_id, lane, created = uuid.uuid4(), LINE_LANES.get(topic, Lane.ALARMS), happened or timezone.now()
    if lane == Lane.GESTURES:
        act_by = min(created, timezone.now()) + GESTURE_KEEPS
    plain_payload = json.loads(json.dumps(payload, cls=DjangoJSONEncoder))
    deliveries = []
    for receiver in receivers_of(workshop):
        if topic in receiver.topics:
            with translation.override(receiver.language):
                deliveries.append(
                    Delivery(
                        receiver=receiver,
                        workshop=workshop,
                        message_id=message_id,
                        topic=topic,
                        lane=lane,
                        created=created,
                        act_by=act_by,
                        payload=plain_payload,
                        title=str(title),
                        body=str(body),
                    )
                )
    if deliveries:
        Delivery.objects.bulk_create(deliveries)
        transaction.on_commit(news.ring)
