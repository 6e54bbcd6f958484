"""Keeps a courier for each receiver, wakes those with mail, and tidies the log."""

import threading
import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from twin.outbox.courier import Courier
from twin.outbox.heartbeat import Pulse
from twin.outbox.messages import news
from twin.outbox.models import LINE_LANES, Delivery, Lane, Receiver, State

POLL_S = 0.5
TIDY_S = 60.0
GIVE_UP_AFTER = timedelta(hours=24)
KEEP_LOG = timedelta(days=90)
KEEP_LINE_LOG = timedelta(days=1)  # these come many a second, and have their own records


def dispatch(stop: threading.Event) -> None:
    couriers: dict[int, Courier] = {}
    pulse, next_tidy = Pulse(), 0.0
    try:
        # Whatever the last run was sending when it died need not wait for its lease to end.
        Delivery.objects.filter(state=State.WAITING).update(next_attempt=timezone.now())
        while not stop.is_set():
            if time.monotonic() >= next_tidy:
                tidy()
                next_tidy = time.monotonic() + TIDY_S
            _staff(couriers)
            _prompt(couriers, pulse)
            news.wait(POLL_S)
    finally:
        for courier in couriers.values():
            courier.dismiss()
        deadline = time.monotonic() + 2
        for courier in couriers.values():
            courier.join(max(0.0, deadline - time.monotonic()))
        connection.close()


def tidy() -> None:
    now = timezone.now()
    Delivery.objects.filter(state=State.WAITING, queued__lt=now - GIVE_UP_AFTER).update(
        state=State.FAILED, finished=now
    )
    Delivery.objects.filter(lane=Lane.ALARMS, finished__lt=now - KEEP_LOG).delete()
    Delivery.objects.filter(lane__in=set(LINE_LANES.values()), finished__lt=now - KEEP_LINE_LOG).delete()


def _staff(couriers: dict[int, Courier]) -> None:
    """An edited receiver's new courier starts only once the old one has gone, so that the order holds."""
    wanted = dict(Receiver.objects.filter(enabled=True).values_list("pk", "changed"))
    for pk, courier in list(couriers.items()):
        if wanted.get(pk) != courier.receiver.changed:
            courier.dismiss()
        if not courier.is_alive():
            del couriers[pk]
    for receiver in Receiver.objects.filter(pk__in=wanted.keys() - couriers.keys()):
        couriers[receiver.pk] = Courier(receiver)
        couriers[receiver.pk].start()


def _prompt(couriers: dict[int, Courier], pulse: Pulse) -> None:
    if not couriers:
        return
    waiting = Delivery.objects.filter(state=State.WAITING, next_attempt__lte=timezone.now())
    ticking = pulse.all_ticking(time.monotonic())
    for pk, courier in couriers.items():
        courier.prompt(has_mail=waiting.filter(receiver=pk).exists(), engines_ticking=ticking)
