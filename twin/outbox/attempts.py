"""One try at sending, and what it leaves in the database."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.db import OperationalError
from django.utils import timezone

from twin.outbox.channels.transport import Dropped, Message, Refused, Transport, too_late
from twin.outbox.models import Delivery, Lane, Receiver, State, stored_problem
from vision.errors import InputError

LEASE = timedelta(minutes=2)  # after which a message whose sender died is sent again
LONGEST_WAIT_S = 30
LONGEST_WAIT_ASIDE_S = 120
LONGEST_WAIT_LINE_S = 2  # parts keep coming, and their verdicts wait behind the one that failed

logger = logging.getLogger(__name__)


def attempt(transport: Transport, message: Message) -> InputError | None:
    """Send, and note on the receiver how it went."""
    receiver, problem = transport.receiver, None
    try:
        transport.send(message)
    except Dropped as error:
        return error
    except InputError as error:
        problem = error
    except Exception as error:  # a library's own text may quote a secret, so only the type is told
        problem = InputError("Sending failed unexpectedly (%(cause)s).", cause=type(error).__name__)
    outcome = stored_problem(problem)
    if problem and outcome != receiver.problem:
        logger.warning("Receiver %r: %s", receiver.name, problem)
    receiver.problem = outcome
    reached = {} if problem else {"last_reached": timezone.now()}
    with suppress(OperationalError):  # what matters is whether it was sent
        Receiver.objects.filter(pk=receiver.pk, changed=receiver.changed).update(problem=outcome, **reached)
    return problem


def claim_next(receiver: Receiver) -> Delivery | None:
    """The oldest waiting message of the most urgent lane that has one due, unless another process takes it first."""
    return next(filter(None, (_claim_in(receiver, lane) for lane in Lane)), None)


def _claim_in(receiver: Receiver, lane: Lane) -> Delivery | None:
    now = timezone.now()
    waiting = receiver.deliveries.filter(state=State.WAITING, lane=lane)
    in_order = waiting.select_related("workshop").order_by("stands_aside", "id")
    delivery = in_order.first()
    if delivery and lane == Lane.GESTURES and delivery.act_by and delivery.act_by <= now:
        waiting.filter(act_by__lte=now).update(state=State.DROPPED, finished=now, problem=stored_problem(too_late()))
        delivery = in_order.first()
    if delivery and delivery.stands_aside:
        delivery = in_order.filter(next_attempt__lte=now).first()
    if delivery is None or delivery.next_attempt > now:
        return None
    delivery.attempts += 1
    unclaimed = waiting.filter(pk=delivery.pk, next_attempt=delivery.next_attempt)
    return delivery if unclaimed.update(attempts=delivery.attempts, next_attempt=now + LEASE) else None


def deliver(transport: Transport, delivery: Delivery) -> Callable[[], object]:
    """Send it, and give the call that marks its row. A crash in between repeats the message, and never loses it."""
    message = message_of(delivery)
    problem = attempt(transport, message)
    row, now = Delivery.objects.filter(pk=delivery.pk), timezone.now()
    if problem is None:
        return partial(row.update, state=State.SENT, finished=now, problem={})
    if isinstance(problem, Dropped):
        return partial(row.update, state=State.DROPPED, finished=now, problem=stored_problem(problem))
    aside = isinstance(problem, Refused) and delivery.attempts >= problem.patience
    longest_s = LONGEST_WAIT_S if delivery.lane == Lane.ALARMS else LONGEST_WAIT_LINE_S
    wait_s = min(2 ** min(delivery.attempts - 1, 10), LONGEST_WAIT_ASIDE_S if aside else longest_s)
    outcome = stored_problem(problem) | {"told": sorted(message.told)}
    return partial(row.update, problem=outcome, stands_aside=aside, next_attempt=now + timedelta(seconds=wait_s))


def message_of(delivery: Delivery) -> Message:
    return Message(
        topic=delivery.topic,
        workshop=delivery.workshop.slug if delivery.workshop else None,
        title=delivery.title,
        body=delivery.body,
        payload=delivery.payload,
        id=delivery.message_id,
        created=delivery.created,
        act_by=delivery.act_by,
        told=set(delivery.problem.get("told", ())),
    )
