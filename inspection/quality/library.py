"""Records' pictures in the sample library, and before a person in the review queue."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import QuerySet

from hitl.review import queue, samples
from hitl.review.models import Item, Sample
from hitl.review.pictures import Picture
from hitl.review.shapes import MOST_SHAPES, Shape
from inspection.quality.defects import Defect, measure
from inspection.quality.messages import record_path
from inspection.quality.models import Reason, Record
from inspection.quality.shelves import Shelves
from twin.registry.models import Slot
from vision.arrays import Image
from vision.inspection.pictures import decode_picture
from vision.inspection.results import ANOMALY, GOOD

AUDIT, RECHECK = "audit", "recheck"
BAD_PICTURES = (Reason.BLURRED, Reason.DARK, Reason.BLANK, Reason.FROZEN)
USEFULNESS: dict[str, float] = {AUDIT: 0.4, RECHECK: 0.5, Reason.SHADOW: 0.7}  # other parts wait on a doubt: 0.9


def key_of(record: Record) -> str:
    return f"record-{record.pk}"


def record_of(sample: Sample) -> Record | None:
    records = Record.objects.select_related("workshop", "product", "part__batch")
    return (
        records.filter(workshop=sample.workshop, pk=sample.data["record"]).first() if "record" in sample.data else None
    )


def sample_of(record: Record) -> Sample | None:
    return samples.samples_of(record.product.slot).filter(key=key_of(record)).first()


def open_items(record: Record) -> QuerySet[Item]:
    return queue.open_items(record.product.slot).filter(key=key_of(record))


def shapes_of(defects: Sequence[Defect], label: str) -> list[Shape]:
    """A spot that the model could not name is proposed under the picture's own label."""
    return [
        Shape(label=label if each.label == ANOMALY else each.label, box=each.box, score=each.score)
        for each in defects[:MOST_SHAPES]
    ]


def prepare(slot: Slot, data: bytes, image: Image) -> Picture:
    """Slow for a large picture, so it is done before the transaction."""
    return samples.prepared(slot, samples.Capture(data if data.startswith(b"\xff\xd8") else image))


def prepare_stored(record: Record) -> Picture | None:
    """None when the library has the picture already."""
    if not record.complete or sample_of(record):
        return None
    data = Shelves().read(record.picture)
    return prepare(record.product.slot, data, decode_picture(data, record.picture))


def add_sample(record: Record, picture: Picture) -> Sample:
    """With the model's findings as proposals. A bad or reduced picture is marked so that nothing learns from it."""
    unfit = record.reason in BAD_PICTURES or bool(record.scan and record.scan["reduced"])
    capture = samples.Capture(
        b"",
        camera=record.station,
        taken=record.time,
        reason=record.reason or AUDIT,
        name=record.name,
        key=key_of(record),
        data={"record": record.pk, "unfit": unfit},
    )
    if record.reason not in (*BAD_PICTURES, Reason.UNKNOWN):  # where the model's guess would only mislead
        label = record.model_label
        defects = [each for each in measure(record, record.boxes, record.labels) if label != GOOD]
        capture = replace(capture, label=label, shapes=shapes_of(defects, label))
    return samples.store(record.product.slot, capture, picture)


def ask_a_person(record: Record, sample: Sample | None, reason: str) -> Item:
    """A record with no sample is answered on its own page."""
    question = queue.Question(reason, USEFULNESS.get(reason, 0.9), record.part.code, key_of(record), essential=True)
    if sample:
        return queue.enqueue(sample, question)
    return queue.refer(record.product.slot, record_path(record), question, record.station)
