"""What people do to receivers."""

from contextlib import closing

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext, gettext_noop

from twin.accounts.audit import Actor, actor_name, record
from twin.outbox.attempts import attempt, message_of
from twin.outbox.channels.forms import ReceiverForm
from twin.outbox.channels.kinds import CHANNELS
from twin.outbox.messages import news
from twin.outbox.models import TEST_TOPIC, Delivery, Receiver, State, stored_problem


@transaction.atomic
def save_receiver(form: ReceiverForm, actor: Actor) -> Receiver:
    is_new = form.receiver.pk is None
    before, old_secrets = {} if is_new else _described(form.receiver), form.receiver.secrets
    receiver = form.filled()
    receiver.problem = {}
    if receiver.secrets != old_secrets or any(before.get(key) != value for key, value in receiver.settings.items()):
        receiver.last_reached = None  # it is the old address that was reached
    receiver.save()
    changes = {name: (before.get(name), value) for name, value in _described(receiver).items()}
    if not is_new and receiver.secrets != old_secrets:
        changes[gettext_noop("secret")] = ("•••", "••••••")
    action = gettext_noop("Receiver added") if is_new else gettext_noop("Receiver changed")
    record(actor, action, receiver, changes, receiver.workshop)
    _hurry(receiver)
    return receiver


@transaction.atomic
def delete_receiver(receiver: Receiver, actor: Actor) -> None:
    record(actor, gettext_noop("Receiver removed"), receiver, workshop=receiver.workshop)
    receiver.delete()


def send_test(receiver: Receiver, actor: Actor) -> Delivery:
    """Sent at once, past any queue, and never retried: someone is waiting for the answer."""
    with translation.override(receiver.language):
        title = gettext("Test from Workshop Twin")
        body = gettext("%(who)s sent this test to “%(receiver)s”. There is no alarm.")
    body %= {"who": actor_name(actor), "receiver": receiver.name}
    delivery = Delivery(receiver=receiver, topic=TEST_TOPIC, title=title, body=body, attempts=1)
    with closing(CHANNELS[receiver.kind].transport(receiver)) as transport:
        problem = attempt(transport, message_of(delivery))
    delivery.state = State.FAILED if problem else State.SENT
    delivery.problem, delivery.finished = stored_problem(problem), timezone.now()
    delivery.save()
    if problem is None:
        _hurry(receiver)
    return delivery


def send_again(delivery: Delivery) -> None:
    """Give a message that is waiting, or was given up, another day of tries, starting now."""
    now = timezone.now()
    unsent = Delivery.objects.filter(pk=delivery.pk).exclude(state__in=[State.SENT, State.DROPPED])
    unsent.update(state=State.WAITING, queued=now, next_attempt=now, finished=None)
    delivery.refresh_from_db()
    _hurry(delivery.receiver)


def _hurry(receiver: Receiver) -> None:
    receiver.deliveries.filter(state=State.WAITING).update(next_attempt=timezone.now())
    transaction.on_commit(news.ring)


def _described(receiver: Receiver) -> dict[str, object]:
    common = {name: getattr(receiver, name) for name in (*ReceiverForm.COMMON, "destination")}
    return common | {"workshop": receiver.workshop and receiver.workshop.slug} | dict(receiver.settings)
