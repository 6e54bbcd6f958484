"""Storing, relabelling and deleting samples."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from hitl.review import pictures
from hitl.review.kinds import kind_of
from hitl.review.models import Item, LabelClass, Labelled, Sample
from hitl.review.shapes import Shape, as_json
from twin.registry.models import Slot
from vision.arrays import Image

MOST_NEIGHBOURS = 8
BATCH = 200  # rows in one transaction, so that an alarm never waits long for the database


@dataclass(frozen=True)
class Capture:
    """A picture, with what is known of it."""

    picture: bytes | Image  # a file's bytes, or pixels
    camera: str = ""
    taken: datetime | None = None
    reason: str = ""
    name: str = ""
    label: str = ""
    shapes: Sequence[Shape] = ()
    labelled: Labelled = Labelled.NOT_YET
    labelled_by: str = ""
    neighbours: Sequence[tuple[float, bytes | Image]] = ()  # seconds after this frame, and a JPEG or pixels
    key: str = ""
    data: Mapping[str, Any] = field(default_factory=dict)
    held_out: bool = False
    pinned: bool = False


def samples_of(slot: Slot) -> QuerySet[Sample]:
    """Oldest first."""
    return Sample.objects.filter(**slot.fields)


def prepared(slot: Slot, capture: Capture) -> pictures.Picture:
    return pictures.prepare(capture.picture, capture.name, lossless=kind_of(slot.task).lossless)


def digest_of(picture: pictures.Picture) -> str:
    return hashlib.sha256(picture.data).hexdigest()


def store(slot: Slot, capture: Capture, picture: pictures.Picture | None = None) -> Sample:
    """The files are written first, so a row never lacks them. Those of a row that is rolled back are swept later."""
    picture = picture or prepared(slot, capture)
    file = pictures.save(picture)
    neighbours = sorted(capture.neighbours[:MOST_NEIGHBOURS], key=lambda neighbour: neighbour[0])
    for number, (_, frame) in enumerate(neighbours):
        pictures.save_neighbour(file, number, frame)
    return Sample.objects.create(
        **slot.fields,
        **_labels(capture.label, capture.shapes, picture.size_wh, capture.labelled, capture.labelled_by),
        camera=capture.camera[:100],
        name=capture.name[-250:],
        taken=capture.taken or timezone.now(),
        reason=capture.reason,
        key=capture.key,
        data=dict(capture.data),
        held_out=capture.held_out,
        pinned=capture.pinned,
        file=file,
        digest=digest_of(picture),
        width=picture.size_wh[0],
        height=picture.size_wh[1],
        size_bytes=len(picture.data),
        neighbours_s=[round(after_s, 2) for after_s, _ in neighbours],
    )


def set_labels(sample: Sample, labelled: Labelled, by: str, label: str = "", shapes: Iterable[Shape] = ()) -> bool:
    """Replace its labels. A model's never replace a person's or imported ones, nor those that a reviewer has open."""
    row = Sample.objects.filter(pk=sample.pk)
    if labelled in (Labelled.NOT_YET, Labelled.MODEL):
        busy = Item.objects.filter(sample=sample, closed=None, claimed_until__gt=timezone.now())
        row = row.filter(labelled__in=[Labelled.NOT_YET, Labelled.MODEL]).exclude(pk__in=busy.values("sample"))
    values = _labels(label, shapes, (sample.width, sample.height), labelled, by)
    if not row.update(**values, revision=F("revision") + 1):
        return False
    sample.refresh_from_db(fields=[*values, "revision"])
    return True


def delete_samples(samples: QuerySet[Sample]) -> int:
    """With their files and items. One that an essential item waits on stays. Returns how many went."""
    awaited = Item.objects.filter(essential=True, closed=None, sample__isnull=False).values("sample")
    doomed = list(samples.values_list("pk", flat=True))
    count = 0
    for first in range(0, len(doomed), BATCH):
        with transaction.atomic():
            batch = Sample.objects.filter(pk__in=doomed[first : first + BATCH]).exclude(pk__in=awaited)
            for file in batch.values_list("file", flat=True):
                transaction.on_commit(partial(pictures.remove, file))
                count += 1
            batch.only("pk").delete()
    return count


@transaction.atomic
def remove_slot(slot: Slot) -> None:
    """For a product or a workstation that is gone for good."""
    Item.objects.filter(**slot.fields).delete()
    delete_samples(samples_of(slot))
    LabelClass.objects.filter(**slot.fields).delete()


def _labels(
    label: str, shapes: Iterable[Shape], size_wh: tuple[int, int], labelled: Labelled, by: str
) -> dict[str, Any]:
    kept = [inside for shape in shapes if (inside := shape.within(*size_wh))]
    names = sorted({label, *(shape.label for shape in kept if not shape.negative)} - {""})
    return {
        "label": label,
        "marks": as_json(kept),
        "class_names": "\n".join(["", *names, ""]),
        "labelled": labelled,
        "labelled_by": by[:150],
        "labelled_at": None if labelled == Labelled.NOT_YET else timezone.now(),
    }
