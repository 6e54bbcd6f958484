"""The second tier: what the central model's answer, or its silence, does to a record."""

import random
from datetime import datetime, timedelta

from django.utils import timezone

from hitl.review.models import Labelled
from hitl.review.samples import set_labels
from inspection.quality import ledger, library
from inspection.quality.defects import measure
from inspection.quality.models import Action, Decision, Reason, Record, Route, Tier, Verdict
from inspection.quality.recording import in_shadow
from inspection.quality.rules import PENDING, rule_on
from twin.registry.models import Version
from vision.inspection.results import GOOD, Result

PATIENCE = timedelta(minutes=5)
NOTICE = timedelta(seconds=0.5)  # before its deadline, a line that still waits is told to hold the part


def take_opinion(record: Record, opinion: Result, version: Version) -> None:
    with ledger.locked(record) as record:
        if not record.awaits_central:
            return
        product = record.product
        labels = [opinion.label if each == record.model_label else each for each in opinion.labels]
        boxes = [] if opinion.label == GOOD else opinion.boxes
        defects = measure(record, boxes, labels)
        ruling, reason = rule_on(opinion, product, defects)
        record.awaits_central, record.central_version, record.central_label = False, version, opinion.label
        record.model_verdict = ruling.verdict
        record.late |= bool(record.act_by and timezone.now() > record.act_by)
        if in_shadow(product, ruling.verdict):
            ruling, reason = PENDING, Reason.SHADOW
        elif record.late:
            ruling = ruling._replace(route=Route.HOLD)
        if ruling.verdict == Verdict.PASS:
            record.passed_by, record.audited = version, random.random() < product.audit_share
        record.reason = reason
        decision = Decision(action=Action.SECOND_OPINION, tier=Tier.CENTRAL, by=version.name, **ruling._asdict())
        decision.label, decision.confidence, decision.took_ms = opinion.label, opinion.confidence, opinion.ms
        decision.reason, decision.boxes, decision.labels = reason, boxes, labels
        ledger.decide(record, decision)
        sample = library.sample_of(record)
        if record.verdict == Verdict.REVIEW or record.audited:
            library.ask_a_person(record, sample, reason or library.AUDIT)
        elif sample:
            set_labels(sample, Labelled.MODEL, str(version), opinion.label, library.shapes_of(defects, opinion.label))


def go_without_opinion(record: Record) -> None:
    with ledger.locked(record) as record:
        if record.awaits_central:
            record.awaits_central = False
            ledger.decide(record, ledger.unchanged(record, Action.HELD, Tier.SYSTEM, reason=record.reason))
            library.ask_a_person(record, library.sample_of(record), record.reason)


def chase_opinions(now: datetime) -> None:
    """A doubt never waits for ever on a worker that is busy or gone."""
    waiting = Record.objects.filter(awaits_central=True).select_related("product")
    for overdue in waiting.filter(act_by__lt=now + NOTICE):
        with ledger.locked(overdue) as record:
            if record.act_by:
                record.late = True
                ledger.decide(record, ledger.unchanged(record, Action.LATE, Tier.SYSTEM))
    for record in waiting.filter(decisions__action=Action.INSPECTED, decisions__time__lt=now - PATIENCE):
        go_without_opinion(record)
