"""How the rest of the twin sends word to the outside."""

import json
import threading
import uuid
from collections.abc import Mapping
from typing import TYPE_CHECKING

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation

from twin.layout.models import Workshop
from twin.outbox.models import Delivery, Receiver, Topic

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

news = threading.Event()  # wakes this process's dispatcher; one in another process finds the rows by polling


def receivers_of(workshop: Workshop) -> QuerySet[Receiver]:
    return Receiver.objects.filter(Q(workshop=None) | Q(workshop=workshop), enabled=True)


def calls_for_help(topics: list[str]) -> bool:
    return Topic.ALARM_OPENED in topics or Topic.ALARM_ESCALATED in topics


def has_receivers(workshop: Workshop) -> bool:
    """Whether anyone outside the browser would hear of an alarm that no one attends to."""
    return any(map(calls_for_help, receivers_of(workshop).values_list("topics", flat=True)))


def publish(
    topic: str, workshop: Workshop, payload: Mapping[str, object], title: "StrOrPromise", body: "StrOrPromise"
) -> None:
    """Queue a message in the caller's transaction. A lazy title or body is worded in each receiver's language."""
    message_id = uuid.uuid4()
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
                        payload=plain_payload,
                        title=str(title),
                        body=str(body),
                    )
                )
    Delivery.objects.bulk_create(deliveries)
    transaction.on_commit(news.set)
