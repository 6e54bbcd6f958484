"""Changing when a workshop trains, and when its runs stop."""

import datetime as dt
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from hitl.training.models import Window
from hitl.training.periods import SHORTEST_S
from hitl.training.schedule import start_due_runs
from hitl.training.trainers import rules_of
from twin.accounts.audit import Actor, record
from twin.layout.models import Workshop
from vision.errors import InputError

DAY_S = 24 * 3600


def window_of(workshop: Workshop) -> Window | None:
    return Window.objects.filter(workshop=workshop).first()


@transaction.atomic
def set_window(workshop: Workshop, start: dt.time, end: dt.time, weekdays: Sequence[int], actor: Actor) -> None:
    length_s = ((end.hour - start.hour) * 3600 + (end.minute - start.minute) * 60) % DAY_S or DAY_S
    if length_s < 2 * SHORTEST_S:
        raise InputError("A window must last at least %(minutes)s minutes.", minutes=2 * SHORTEST_S // 60)
    old, hours = window_of(workshop), {"start": start, "end": end, "weekdays": sorted(set(weekdays))}
    _changed(workshop, old, Window.objects.update_or_create(hours, workshop=workshop)[0], actor)


@transaction.atomic
def clear_window(workshop: Workshop, actor: Actor) -> None:
    if old := window_of(workshop):
        old.delete()
        _changed(workshop, old, None, actor)


def _changed(workshop: Workshop, old: Window | None, new: Window | None, actor: Actor) -> None:
    changes: dict[str, tuple[object, object]] = {
        gettext_noop("hours"): (str(old or ""), str(new or "")),
        gettext_noop("weekdays"): (old.weekdays if old else [], new.weekdays if new else []),
    }
    record(actor, gettext_noop("Training window changed"), workshop, changes, workshop)
    start_due_runs(timezone.now())


@transaction.atomic
def set_rules(
    workshop: Workshop, task: str, actor: Actor, *, minutes: float, loss_below: float | None, oscillation: bool
) -> None:
    rules = rules_of(workshop, task)
    changes = {
        gettext_noop("minutes"): (rules.minutes, minutes),
        gettext_noop("loss threshold"): (rules.loss_below, loss_below),
        gettext_noop("stop on oscillation"): (rules.oscillation, oscillation),
    }
    rules.minutes, rules.loss_below, rules.oscillation = minutes, loss_below, oscillation
    rules.save()
    record(actor, gettext_noop("Stop rules changed"), task, changes, workshop)
