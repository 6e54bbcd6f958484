"""Saying which operation is in progress, and what follows from all that has been said."""

from collections import defaultdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, actor_name, record
from twin.accounts.models import Token
from twin.layout.models import Workshop
from twin.operations.models import Switch
from twin.plan.limits import Zone
from twin.plan.workshop import Plan
from twin.rules.operations import Choice, Claim, choose, longest_switch_s, shift_claims
from twin.rules.shifts import shifts_at
from vision.errors import InputError

OPERATION = gettext_noop("operation")
NORMAL = gettext_noop("Normal work")


def sender_of(actor: Actor) -> str:
    """People take turns at one switch. Each machine has its own, so that two which disagree are in conflict."""
    return actor_name(actor) if isinstance(actor, Token) else ""


@transaction.atomic
def switch(
    workshop: Workshop,
    zone: Zone,
    operation: str,
    actor: Actor,
    lasts_s: float | None = None,
    overrides_shift: bool = False,
    *,
    machine: str = "",
) -> None:
    """Select an operation, or normal work with "". However long is asked for, a relaxed limit ends in its own time.

    ``machine`` is the sender when it speaks over a link and so has no token.
    """
    if operation and zone.operation(operation) is None:
        known = ", ".join(each.slug for each in zone.operations) or "–"
        raise InputError(
            "%(zone)s has no operation “%(slug)s”. It has: %(known)s.", zone=zone.name, slug=operation, known=known
        )
    sender, now = machine or sender_of(actor), timezone.now()
    if not (sender or operation or overrides_shift):
        withdraw(workshop, zone, sender, actor)
        return
    limits_s = [s for s in (lasts_s, longest_switch_s(zone, operation, overrides_shift)) if s is not None]
    old = workshop.switches.filter(zone=zone.slug, sender=sender).first()
    new, _ = workshop.switches.update_or_create(
        zone=zone.slug,
        sender=sender,
        defaults={
            "by": actor_name(actor),
            "operation": operation,
            "overrides_shift": overrides_shift,
            "said": now,
            "until": now + timedelta(seconds=min(limits_s)) if limits_s else None,
        },
    )
    if old and _claim(old, zone).lapsed(now.timestamp()):
        old = None
    if sender and old and (old.operation, old.overrides_shift) == (operation, overrides_shift):
        return  # a machine that repeats itself every few seconds would drown the audit log
    changes = {
        OPERATION: (old and _name(zone, old.operation), _name(zone, operation)),
        gettext_noop("until"): (None, new.until and new.until.astimezone(workshop.tzinfo).replace(microsecond=0)),
        gettext_noop("overrides the shift calendar"): (False, overrides_shift),
    }
    record(actor, gettext_noop("Operation switched"), zone.name, changes, workshop)


@transaction.atomic
def doubt(workshop: Workshop, zone: Zone, machine: str, name: str) -> None:
    """A machine should be naming the operation and is not understood, so the zone's strictest limits apply."""
    now = timezone.now()
    lapsed = {"by": name, "said": now, "until": now}
    row, created = workshop.switches.get_or_create(zone=zone.slug, sender=machine, defaults=lapsed)
    if created or not _claim(row, zone).lapsed(now.timestamp()):
        workshop.switches.filter(pk=row.pk).update(**lapsed)
        record(name, gettext_noop("Operation not known"), zone.name, workshop=workshop)


@transaction.atomic
def withdraw(workshop: Workshop, zone: Zone, sender: str, actor: Actor) -> None:
    """Forget what people ("") or one machine last said."""
    if old := workshop.switches.filter(zone=zone.slug, sender=sender).first():
        old.delete()
        changes = {OPERATION: (_name(zone, old.operation), None), gettext_noop("selected by"): (old.by, None)}
        record(actor, gettext_noop("Operation ended"), zone.name, changes, workshop)


def choices(workshop: Workshop, plan: Plan, time: float) -> dict[str, Choice]:
    """What is in force in every zone."""
    switches: dict[str, list[Switch]] = defaultdict(list)
    for row in workshop.switches.all():
        switches[row.zone].append(row)
    spans = shifts_at(plan, time)
    return {
        zone.slug: choose(zone, [_claim(row, zone) for row in switches[zone.slug]] + shift_claims(zone, spans), time)
        for zone in plan.zones
    }


def _claim(row: Switch, zone: Zone) -> Claim:
    """The operation may have been edited to allow more since it was selected, so its end is worked out afresh."""
    ends = [row.until.timestamp()] if row.until else []
    if (longest_s := longest_switch_s(zone, row.operation, row.overrides_shift)) is not None:
        ends.append(row.said.timestamp() + longest_s)
    return Claim("api" if row.sender else "page", row.operation, min(ends, default=None), row.by, row.overrides_shift)


def _name(zone: Zone, slug: str) -> str:
    return operation.name if (operation := zone.operation(slug)) else slug or NORMAL
