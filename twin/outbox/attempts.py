"""One try at sending, and what it leaves in the database."""

import logging
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from twin.outbox.channels.transport import Message, Refused, Transport
from twin.outbox.models import Delivery, Receiver, State, stored_problem
from vision.errors import InputError

LEASE = timedelta(minutes=2)  # after which a message whose sender died is sent again
LONGEST_WAIT_S = 30
LONGEST_WAIT_ASIDE_S = 120

logger = logging.getLogger(__name__)


def attempt(transport: Transport, message: Message) -> InputError | None:
    """Send, and note on the receiver how it went."""
    receiver, problem = transport.receiver, None
    try:
        transport.send(message)
    except InputError as error:
        problem = error
    except Exception as error:  # a library's own text may quote a secret, so only the type is told
        problem = InputError("Sending failed unexpectedly (%(cause)s).", cause=type(error).__name__)
    outcome = stored_problem(problem)
    if problem and outcome != receiver.problem:
        logger.warning("Receiver %r: %s", receiver.name, problem)
    receiver.problem = outcome
    reached = {} if problem else {"last_reached": timezone.now()}
    Receiver.objects.filter(pk=receiver.pk, changed=receiver.changed).update(problem=outcome, **reached)
    return problem


def claim_next(receiver: Receiver) -> Delivery | None:
    """The receiver's oldest waiting message, if it is due and no other process takes it first."""
    now = timezone.now()
    waiting = receiver.deliveries.filter(Q(stands_aside=False) | Q(next_attempt__lte=now), state=State.WAITING)
    delivery = waiting.select_related("workshop").order_by("stands_aside", "id").first()
    if delivery is None or delivery.next_attempt > now:
        return None
    delivery.attempts += 1
    unclaimed = waiting.filter(pk=delivery.pk, next_attempt=delivery.next_attempt)
    return delivery if unclaimed.update(attempts=delivery.attempts, next_attempt=now + LEASE) else None


def deliver(transport: Transport, delivery: Delivery) -> None:
    """The row is marked only after the receiver has accepted it: a crash in between repeats it, and never loses it."""
    message = message_of(delivery)
    problem = attempt(transport, message)
    row, now = Delivery.objects.filter(pk=delivery.pk), timezone.now()
    if problem is None:
        row.update(state=State.SENT, finished=now, problem={})
        return
    aside = isinstance(problem, Refused) and delivery.attempts >= problem.patience
    wait_s = min(2 ** min(delivery.attempts - 1, 10), LONGEST_WAIT_ASIDE_S if aside else LONGEST_WAIT_S)
    outcome = stored_problem(problem) | {"told": sorted(message.told)}
    row.update(problem=outcome, stands_aside=aside, next_attempt=now + timedelta(seconds=wait_s))


def message_of(delivery: Delivery) -> Message:
    return Message(
        topic=delivery.topic,
        workshop=delivery.workshop.slug if delivery.workshop else None,
        title=delivery.title,
        body=delivery.body,
        payload=delivery.payload,
        id=delivery.message_id,
        created=delivery.created,
        told=set(delivery.problem.get("told", ())),
    )
