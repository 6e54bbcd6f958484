"""Locks, which keep an incident's period from deletion."""

from django.db import transaction
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, actor_name, record
from twin.history.models import Lock
from twin.history.periods import Span, checked_period
from twin.layout.models import Workshop

MOST_DAYS = 31


@transaction.atomic
def lock_period(workshop: Workshop, start: float, end: float, reason: str, actor: Actor) -> Lock:
    period = checked_period(start, end, most_days=MOST_DAYS)
    lock = workshop.history_locks.create(start=period.start, end=period.end, reason=reason, locked_by=actor_name(actor))
    record(actor, gettext_noop("Period locked"), _describe(lock), workshop=workshop)
    return lock


@transaction.atomic
def unlock(lock: Lock, actor: Actor) -> None:
    record(actor, gettext_noop("Period unlocked"), _describe(lock), workshop=lock.workshop)
    lock.delete()


def locked_periods(workshop: Workshop) -> list[Span]:
    return [Span(*ends) for ends in workshop.history_locks.values_list("start", "end")]


def _describe(lock: Lock) -> str:
    return f"{lock.starts:%Y-%m-%d %H:%M} – {lock.ends:%Y-%m-%d %H:%M}: {lock.reason}"
