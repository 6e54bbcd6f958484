"""From a judged picture to a record, its first decisions, and whoever must hear of it."""

import random
import uuid
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from hitl.review.models import Sample
from inspection.quality import codes, ledger, library, overrides, parts, pictures, tallies
from inspection.quality.defects import measure
from inspection.quality.messages import announce
from inspection.quality.models import Action, Decision, Product, Reason, Record, Route, Source, Station, Tier, Verdict
from inspection.quality.rules import PENDING, rule_on
from inspection.quality.stations import batch_at
from twin.jobs.sending import Queue, send
from twin.registry.models import Version
from twin.registry.versions import live_version
from twin.rules.shifts import shifts_at
from vision.arrays import Image
from vision.inspection.central import wants_second_opinion
from vision.inspection.results import Result

SECOND_OPINION = "inspection.quality.tasks.opinions.give"


@dataclass(frozen=True)
class Arrival:
    """What is known of a picture before it is judged."""

    product: Product
    source: Source
    key: str
    part: str
    name: str = ""
    batch: str = ""
    station: Station | None = None
    time: datetime = field(default_factory=timezone.now)
    trigger: uuid.UUID | None = None
    act_by: datetime | None = None  # a machine's own limit, where that is sooner than the product's
    running_batch: str | None = None  # None: the one that its station ran at its time

    @property
    def deadline(self) -> datetime | None:
        """No line waits for an upload."""
        own = self.time + timedelta(seconds=self.product.deadline_s)
        return None if self.source == Source.UPLOAD else min(own, self.act_by or own)


@dataclass(frozen=True)
class Finding:
    result: Result | None = None  # None: there was no picture
    version: Version | None = None
    data: bytes = b""
    image: Image | None = None
    heat_png: bytes | None = None
    mm_per_px: float | None = None  # in place of the product's
    scan: dict[str, Any] | None = None


def stored_under(arrival: Arrival) -> Record | None:
    return Record.objects.filter(workshop=arrival.product.workshop, key=arrival.key).first()


def make_record(arrival: Arrival, finding: Finding) -> tuple[Record, bool]:
    """The record for its key, and whether that is new."""
    product, kept, prepared = arrival.product, pictures.Kept(), None
    if finding.image is not None:
        kept = pictures.keep(product.workshop, finding.data, finding.image, finding.heat_png)
    record = _draft(arrival, finding, kept)
    decisions = _judge(record, finding)
    if finding.image is not None and record.complete and (record.verdict == Verdict.REVIEW or record.audited):
        prepared = library.prepare(product.slot, finding.data, finding.image)
    try:
        with transaction.atomic():
            parts.lock(product)
            _store(record, arrival, decisions + _hold_if_late(record, arrival))
            _pass_on(record, arrival, finding, library.add_sample(record, prepared) if prepared else None)
    except IntegrityError:
        pictures.discard(kept.picture)
        if first := stored_under(arrival):
            return first, False
        raise
    return record, True


def _pass_on(record: Record, arrival: Arrival, finding: Finding, sample: Sample | None) -> None:
    if record.awaits_central and finding.result:
        send(SECOND_OPINION, Queue.INFER, {"record": record.pk, "scores": finding.result.scores}, urgent=True)
    elif record.verdict == Verdict.REVIEW or record.audited:
        library.ask_a_person(record, sample, record.reason or library.AUDIT)
    if record.act_by is None:
        announce(record, Action.INSPECTED, arrival.deadline if record.station and not record.late else None)


def _draft(arrival: Arrival, finding: Finding, kept: pictures.Kept) -> Record:
    product, result = arrival.product, finding.result
    shifts = shifts_at(product.workshop.plan, arrival.time.timestamp())
    record = Record(
        workshop=product.workshop,
        product=product,
        station=arrival.station.slug if arrival.station else "",
        shift=shifts[-1].shift.slug if shifts else "",
        key=arrival.key,
        time=arrival.time,
        source=arrival.source,
        name=codes.printable(arrival.name)[-255:],
        trigger=arrival.trigger,
        mm_per_px=finding.mm_per_px or product.mm_per_px,
        scan=finding.scan,
        version=finding.version,
        **asdict(kept),
    )
    if result:
        record.model_label, record.confidence, record.anomaly = result.label, result.confidence, result.anomaly
        record.boxes, record.labels, record.took_ms = list(map(list, result.boxes)), result.labels, result.ms
    return record


def _judge(record: Record, finding: Finding) -> list[Decision]:
    product, result, ruling = record.product, finding.result, PENDING
    decisions, held = [], ""
    if result:
        ruling, record.reason = rule_on(result, product, measure(record, record.boxes, record.labels))
        by = finding.version.name if finding.version else ""
        facts = {"label": result.label, "confidence": result.confidence, "took_ms": result.ms, "reason": record.reason}
        decisions.append(Decision(action=Action.INSPECTED, tier=Tier.EDGE, by=by, **ruling._asdict(), **facts))
    record.model_verdict = ruling.verdict
    if not record.complete and ruling.verdict != Verdict.FAIL:
        held = Reason.UNFINISHED if record.scan else Reason.NO_PICTURE
    elif record.complete and in_shadow(product, ruling.verdict):
        held = Reason.SHADOW
    if held:
        record.reason = held
        label = record.model_label if record.complete else ""
        decisions.append(Decision(action=Action.HELD, tier=Tier.SYSTEM, reason=held, label=label, **PENDING._asdict()))
    ledger.take(record, decisions[-1])
    if record.verdict == Verdict.PASS:
        record.passed_by, record.audited = finding.version, random.random() < product.audit_share
    elif result and not held and wants_second_opinion(result) and not record.scan:
        record.awaits_central = live_version(product.central_slot) is not None
    return decisions


def in_shadow(product: Product, verdict: str) -> bool:
    """Whether a model's verdict must give way to a person's."""
    return product.shadow and (verdict == Verdict.PASS or (verdict == Verdict.FAIL and not product.trust_failures))


def _hold_if_late(record: Record, arrival: Arrival) -> list[Decision]:
    record.late = bool(arrival.deadline and timezone.now() > arrival.deadline)
    if record.awaits_central and not record.late:
        record.act_by = arrival.deadline
    if not record.late or record.route == Route.HOLD:
        return []
    record.route = Route.HOLD
    return [ledger.unchanged(record, Action.LATE, Tier.SYSTEM)]


def _store(record: Record, arrival: Arrival, decisions: list[Decision]) -> None:
    running_batch = arrival.running_batch
    if running_batch is None and arrival.station and not arrival.batch:
        running_batch = batch_at(arrival.station, record.product, arrival.time)
    part = parts.part_of(record.product, arrival.part, arrival.batch, running_batch or "")
    was_pending = part.standing == Verdict.REVIEW
    parts.set_standing(part, parts.gravest(part.standing, record.verdict))
    record.part = part
    record.words = codes.words_of(part.code, part.batch.code if part.batch else "", record.name)
    record.save()
    for decision in decisions:
        decision.record = record
    record.history = Decision.objects.bulk_create(decisions)
    tallies.count([record])
    parts.supersede_certificate(part.batch_id, part.code)
    if was_pending and record.complete:
        overrides.replace_unseen(record)
