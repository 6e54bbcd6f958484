"""A week of inspections behind the demo's station.

A few simulated pictures are judged by the real model, and the week's records repeat those findings.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

import numpy as np

from hitl.review import samples
from hitl.review.models import Labelled
from hitl.review.shapes import Shape
from inspection.quality import certificates, codes, inspectors, overrides, pictures, tallies
from inspection.quality.defects import measure
from inspection.quality.models import (
    Action,
    Batch,
    Decision,
    Part,
    Product,
    Reason,
    Record,
    Source,
    Station,
    Tier,
    Verdict,
)
from inspection.quality.parts import batch_of
from inspection.quality.rules import PENDING, Ruling, apply_rules
from simulator.steel import KINDS, random_defect, steel_picture
from twin.rules.shifts import shifts_at
from twin.workstations.parts import finished_parts
from vision.images import png_bytes
from vision.inspection.results import GOOD, Result, heat_png

ACTOR = "simulator"
PICTURES = (GOOD,) * 12 + KINDS * 6
MIX = {GOOD: 0.88, "scratches": 0.065, "inclusion": 0.035, "patches": 0.02}
WORN_ROLL = {GOOD: 0.3, "scratches": 0.7}  # one bad hour, for the p-chart to show
TRIAL = {GOOD: 0.4, "scratches": 0.2, "inclusion": 0.2, "patches": 0.2}  # known bad parts, put through in shadow
EVERY = timedelta(minutes=6)
WEEK = timedelta(days=7)
TRIAL_PARTS = 130


@dataclass(frozen=True)
class Look:
    truth: str
    kept: pictures.Kept
    result: Result
    by_model: Ruling
    by_person: Ruling


def coil_at(time: datetime) -> str:
    return f"C{time:%y%m%d}-{time.hour // 8 + 1}"


def write_inspections(station: Station, now: datetime) -> None:
    product, random, zone = station.product, np.random.default_rng(0), station.workshop.tzinfo
    looks, version = list(_looks(product)), inspectors.model_of(product)
    times = [time for time in _times(now) if shifts_at(station.workshop.plan, time.timestamp())]
    trial = [now - WEEK - timedelta(days=1, minutes=number) for number in range(TRIAL_PARTS, 0, -1)]
    bad_hour = tallies.start_of(times[-len(times) // 4], tallies.HOUR, zone)
    made = finished_parts(station.workshop, 0)[-len(times) :]
    names = [f"S{number:05}" for number in range(1, len(trial) + len(times) - len(made) + 1)] + made
    coils = {
        code: batch_of(product, code) for code in dict.fromkeys(coil_at(t.astimezone(zone)) for t in trial + times)
    }
    for code, began in {coil_at(t.astimezone(zone)): t for t in reversed(trial + times)}.items():
        Batch.objects.filter(pk=coils[code].pk).update(created=began)
    records: list[Record] = []
    decisions: list[Decision] = []
    for number, (time, name) in enumerate(zip(trial + times, names, strict=True)):
        mix = TRIAL if number < len(trial) else WORN_ROLL if 0 <= time.timestamp() - bad_hour < 3600 else MIX
        truth = random.choice(list(mix), p=list(mix.values()))
        look = random.choice([each for each in looks if each.truth == truth])  # type: ignore[arg-type]
        record = _record(station, coils[coil_at(time.astimezone(zone))], name, time, look, shadow=mix is TRIAL)
        record.version, record.key = version, f"past:{number}"
        record.digest = pictures.digest_of(record.key.encode())  # a few files stand in for a picture of each part
        record.passed_by = version if (record.verdict, record.decided_by) == (Verdict.PASS, Tier.EDGE) else None
        records.append(record)
        decisions += _decisions(record, look, version.name)
    Part.objects.bulk_create(record.part for record in records)
    Record.objects.bulk_create(records)
    Decision.objects.bulk_create(decisions)
    tallies.count(records)
    _certify(list(coils.values())[-3], records)


def _times(now: datetime) -> list[datetime]:
    return [now - EVERY * number for number in range(WEEK // EVERY, 0, -1)]


def _looks(product: Product) -> Iterator[Look]:
    random, rules = np.random.default_rng(1), list(product.rules.all())
    scale = Record(mm_per_px=product.mm_per_px)
    for seed, truth in enumerate(PICTURES):
        planted = [] if truth == GOOD else [random_defect(random, truth)]
        image = steel_picture(seed, defects=planted)
        data, (result, _) = png_bytes(image), inspectors.inspect(product, image)
        kept = pictures.keep(product.workshop, data, image, None if result.heat is None else heat_png(result.heat))
        shapes = [Shape(label=truth, box=defect.box) for defect in planted]
        example = samples.Capture(data, label=truth, shapes=shapes, labelled=Labelled.IMPORTED, labelled_by=ACTOR)
        samples.store(product.slot, example)
        found = measure(scale, result.boxes, result.labels)
        true = measure(scale, [shape.box for shape in shapes], [truth])
        by_model = apply_rules(rules, product.fail_route, result.label, found)
        by_person = apply_rules(rules, product.fail_route, truth, true)
        yield Look(truth, kept, result, PENDING if result.verdict == "review" else by_model, by_person)


def _record(station: Station, coil: Batch, name: str, time: datetime, look: Look, shadow: bool) -> Record:
    result, shifts = look.result, shifts_at(station.workshop.plan, time.timestamp())
    reason = result.reason or (Reason.SHADOW if shadow else "")
    ruling = look.by_person if reason else look.by_model
    return Record(
        workshop=station.workshop,
        product=station.product,
        station=station.slug,
        shift=shifts[-1].shift.slug if shifts else "",
        time=time,
        part=Part(product=station.product, batch=coil, code=name, folded=name.casefold(), standing=ruling.verdict),
        words=codes.words_of(name, coil.code, ""),
        source=Source.CAMERA,
        mm_per_px=station.product.mm_per_px,
        model_label=result.label,
        model_verdict=look.by_model.verdict,
        took_ms=result.ms,
        reason=reason,
        truth=look.truth if reason else "",
        label=look.truth if reason else result.label,
        decided_by=Tier.PERSON if reason else Tier.EDGE,
        **result.model_dump(include={"confidence", "anomaly", "boxes", "labels"}),
        **ruling._asdict(),
        **asdict(look.kept),
    )


def _decisions(record: Record, look: Look, model: str) -> Iterator[Decision]:
    found = {"label": record.model_label, "confidence": record.confidence, "took_ms": record.took_ms}
    first = {"action": Action.INSPECTED, "tier": Tier.EDGE, "by": model, "reason": look.result.reason}
    yield Decision(record=record, time=record.time, **first, **found, **look.by_model._asdict())
    if record.truth:
        second = {"action": Action.REVIEWED, "tier": Tier.PERSON, "by": ACTOR, "label": record.truth}
        yield Decision(record=record, time=record.time + timedelta(seconds=40), **second, **look.by_person._asdict())


def _certify(coil: Batch, records: list[Record]) -> None:
    for record in [each for each in records if each.part.batch == coil and each.verdict == Verdict.FAIL][:1]:
        overrides.override(record, ACTOR, Action.CONCEDED, "The mark is on the face that the housing hides.")
    certificates.issue(coil, ACTOR)
