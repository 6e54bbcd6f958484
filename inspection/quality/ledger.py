"""The one way in which a record's outcome changes: a decision is added to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from inspection.quality import parts, tallies
from inspection.quality.messages import announce
from inspection.quality.models import Action, Decision, Record, Verdict

CERTIFIED = ("verdict", "route", "label", "concession", "replaced")  # a decision that only confirms changes none


@contextmanager
def locked(record: Record) -> Iterator[Record]:
    """The record as it is now, which nobody else can change meanwhile."""
    with transaction.atomic():
        parts.lock(record.product)
        yield Record.objects.select_related("workshop", "product", "part__batch").get(pk=record.pk)


def take(record: Record, decision: Decision) -> None:
    record.verdict, record.route, record.label = decision.verdict, decision.route, decision.label
    record.decided_by = decision.tier
    record.concession = decision.action == Action.CONCEDED or (record.concession and decision.verdict == Verdict.PASS)


def decide(record: Record, decision: Decision) -> None:
    """Within ``locked``. Whatever else the caller changed on the record is saved too."""
    before = Record.objects.select_related("workshop").get(pk=record.pk)
    take(record, decision)
    act_by, record.act_by = record.act_by, None  # a line that still waits takes the first decision that comes
    record.save()
    decision.record = record
    decision.save()
    tallies.count([before], -1)
    tallies.count([record])
    parts.restand(record.part)
    if any(getattr(before, name) != getattr(record, name) for name in CERTIFIED):
        parts.supersede_certificate(record.part.batch_id, record.part.code)
    announce(record, decision.action, act_by)


def unchanged(record: Record, action: str, tier: str, **changes: object) -> Decision:
    """A decision that leaves the outcome as it is, but for these changes."""
    outcome = {"verdict": record.verdict, "route": record.route, "label": record.label}
    return Decision(action=action, tier=tier, **(outcome | changes))
