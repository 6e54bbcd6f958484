"""What people do about alarms. All of it is audited."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, actor_name, record
from twin.alarms.lifecycle import review
from twin.alarms.models import Alarm, Shelf
from twin.alarms.notices import notify
from twin.outbox.models import Topic

_false_handlers: list[Callable[[Alarm], object]] = []


def on_marked_false(handler: Callable[[Alarm], object]) -> None:
    """It is called once the mark is stored, and its failure does not undo that."""
    _false_handlers.append(handler)


def _lock(alarm: Alarm) -> None:
    alarm.refresh_from_db(from_queryset=Alarm.objects.select_for_update())


def _subject(alarm: Alarm) -> str:
    return f"#{alarm.pk} {alarm.name}"


@transaction.atomic
def acknowledge(alarm: Alarm, actor: Actor, note: str = "") -> None:
    """The first to acknowledge is the one on record. A later note is added below theirs."""
    _lock(alarm)
    if alarm.acknowledged is None:
        alarm.acknowledged, alarm.acknowledged_by, alarm.note = timezone.now(), actor_name(actor), note
        action = gettext_noop("Alarm acknowledged")
        if alarm.announced:
            notify(Topic.ALARM_ACKNOWLEDGED, alarm)
    elif note and not alarm.note.endswith(note):  # the same again is a double click or a retry
        alarm.note = f"{alarm.note}\n{actor_name(actor)}: {note}".strip()
        action = gettext_noop("Note added to an alarm")
    else:
        return
    alarm.save()
    record(actor, action, _subject(alarm), {gettext_noop("note"): (None, note or None)}, alarm.workshop)


@transaction.atomic
def mark_false(alarm: Alarm, actor: Actor, is_false: bool = True, note: str = "") -> None:
    """This also acknowledges it. It does not close it: only the cameras can say that a breach has ended."""
    _lock(alarm)
    if is_false:
        acknowledge(alarm, actor)
    if (alarm.false_alarm, alarm.false_note) == (is_false, note if is_false else ""):
        return
    if is_false and not alarm.false_alarm:
        transaction.on_commit(lambda: [handler(alarm) for handler in _false_handlers], robust=True)
    alarm.false_alarm = is_false
    alarm.false_by, alarm.false_note = (actor_name(actor), note) if is_false else ("", "")
    alarm.save()
    action = gettext_noop("Alarm marked false") if is_false else gettext_noop("Alarm marked true")
    record(actor, action, _subject(alarm), {gettext_noop("note"): (None, note or None)}, alarm.workshop)


@transaction.atomic
def shelve(alarm: Alarm, actor: Actor, minutes: float, reason: str) -> Shelf:
    """Silence this alarm, and others with its cause, for a time."""
    workshop, now = alarm.workshop, timezone.now()
    shelf = workshop.shelves.create(
        kind=alarm.kind,
        name=alarm.name,
        causes=alarm.causes,
        reason=reason,
        by=actor_name(actor),
        created=now,
        until=now + timedelta(minutes=minutes),
    )
    changes = {gettext_noop("minutes"): (None, minutes), gettext_noop("reason"): (None, reason)}
    record(actor, gettext_noop("Alarm shelved"), _subject(alarm), changes, workshop)
    review(workshop, workshop.plan.alarm_policy, now)
    return shelf


@transaction.atomic
def end_shelf(shelf: Shelf, actor: Actor) -> None:
    workshop, now = shelf.workshop, timezone.now()
    if workshop.shelves.filter(pk=shelf.pk, until__gt=now).update(until=now):
        record(actor, gettext_noop("Shelving ended early"), shelf.name, workshop=workshop)
        review(workshop, workshop.plan.alarm_policy, now)
