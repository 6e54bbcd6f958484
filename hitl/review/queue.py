"""Putting things before a person, each once, and taking them away again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from hitl.review import pictures
from hitl.review.models import Item, Labelled, Sample
from hitl.review.samples import Capture, delete_samples, prepared, store
from hitl.review.shapes import Shape
from twin.accounts.audit import Actor, actor_name
from twin.registry.models import Slot
from vision.boxes import iou
from vision.images import read_image

MOST_OPEN = 300  # mergeable items in a slot; past it the least useful go
SAME_OBJECT_IOU = 0.6


@dataclass(frozen=True)
class Question:
    """Why a person should look."""

    reason: str
    usefulness: float = 0.5  # from 0 to 1
    note: str = ""
    key: str = ""  # while an item with this key is open, asking again only counts as a repeat
    data: Mapping[str, Any] = field(default_factory=dict)
    merge: bool = True  # into a near-duplicate; only such items give way when the queue is full
    essential: bool = False  # never merged by its looks, dropped, expired or deleted with its sample
    quiet_s: float = 3600  # for this long after a near-duplicate was answered, it is not asked again

    @property
    def mergeable(self) -> bool:
        return self.merge and not self.essential


def open_items(slot: Slot) -> QuerySet[Item]:
    return Item.objects.filter(**slot.fields, closed=None)


def offer(slot: Slot, capture: Capture, question: Question) -> Item:
    """Store a picture and queue it. If it repeats an item, nothing is stored and that item is returned."""
    if earlier := _with_key(slot, question):
        return _repeat(earlier, question)
    picture = prepared(slot, capture)
    if earlier := _near_duplicate(slot, capture.camera, picture.fingerprint, capture.shapes, question):
        return _repeat(earlier, question)
    with transaction.atomic():
        sample = store(slot, capture, picture)
        sample.reason = capture.reason or question.reason
        sample.save(update_fields=["reason"])
        return _open(slot, question, sample, sample.camera, fingerprint=picture.fingerprint)


def enqueue(sample: Sample, question: Question) -> Item:
    """Queue a stored sample. If it repeats an item, that item is returned."""
    slot = sample.slot
    if not question.mergeable:  # the constraints notice a repeat, which spares each inspection two queries
        return _open(slot, question, sample, sample.camera)
    if earlier := sample.items.filter(closed=None).first() or _with_key(slot, question):
        return _repeat(earlier, question)
    fingerprint = pictures.fingerprint(read_image(sample.path))
    if earlier := _near_duplicate(slot, sample.camera, fingerprint, sample.shapes, question):
        return _repeat(earlier, question)
    return _open(slot, question, sample, sample.camera, fingerprint=fingerprint)


def refer(slot: Slot, url: str, question: Question, camera: str = "", cover: Capture | None = None) -> Item:
    """Queue something that is answered on another page, which then calls ``close_items``."""
    if earlier := _with_key(slot, question):
        return _repeat(earlier, question)
    return _open(slot, question, store(slot, cover) if cover else None, camera, url=url)


@transaction.atomic
def close_items(items: QuerySet[Item], actor: Actor) -> int:
    """Take answered items off the queue. Their samples stay as they are."""
    count = 0
    for item in items.filter(closed=None).select_related("sample"):
        if Item.objects.filter(pk=item.pk, closed=None).update(closed=timezone.now(), closed_by=actor_name(actor)):
            count += 1
            item.visits.all().delete()
            if item.sample and item.sample.neighbours_s:
                Sample.objects.filter(pk=item.sample.pk).update(neighbours_s=[])
                transaction.on_commit(partial(pictures.remove_neighbours, item.sample.file))
    return count


@transaction.atomic
def withdraw(items: QuerySet[Item]) -> int:
    """Take back items that need no answer after all, with their samples if nothing else has a use for those."""
    found = list(items.filter(closed=None).values_list("pk", "sample"))
    Item.objects.filter(pk__in=[pk for pk, _ in found]).delete()
    samples = Sample.objects.filter(pk__in=[sample for _, sample in found if sample])
    delete_samples(samples.filter(labelled=Labelled.NOT_YET, pinned=False))
    return len(found)


def _with_key(slot: Slot, question: Question) -> Item | None:
    return open_items(slot).filter(key=question.key).first() if question.key else None


def _near_duplicate(
    slot: Slot, camera: str, fingerprint: bytes, shapes: Sequence[Shape], question: Question
) -> Item | None:
    """A fixed camera's frames all look alike from afar, so where an item is about some boxes, those decide."""
    if not question.mergeable:
        return None
    current = Q(closed=None) | Q(closed__gt=timezone.now() - timedelta(seconds=question.quiet_s))
    others = Item.objects.filter(current, **slot.fields, camera=camera, reason=question.reason, mergeable=True, url="")
    focus = np.array([shape.box for shape in shapes if shape.focus])
    for pk, other_fingerprint, marks in others.values_list("pk", "fingerprint", "sample__marks"):
        other_focus = np.array([mark["box"] for mark in marks if mark.get("focus")])
        if len(focus) and len(other_focus):
            same = bool((iou(focus, other_focus).max(axis=1) >= SAME_OBJECT_IOU).all())
        else:
            same = pictures.look_alike(fingerprint, bytes(other_fingerprint))
        if same:
            return Item.objects.filter(pk=pk).first()
    return None


def _repeat(item: Item, question: Question) -> Item:
    Item.objects.filter(pk=item.pk, closed=None).update(
        repeats=F("repeats") + 1,
        usefulness=Greatest("usefulness", question.usefulness),
        essential=item.essential or question.essential,
        mergeable=item.mergeable and question.mergeable,
    )
    return Item.objects.filter(pk=item.pk).first() or item


def _open(
    slot: Slot, question: Question, sample: Sample | None, camera: str, *, url: str = "", fingerprint: bytes = b""
) -> Item:
    if question.mergeable:
        _make_room(slot)
    try:
        with transaction.atomic():
            return Item.objects.create(
                **slot.fields,
                sample=sample,
                url=url,
                camera=camera,
                reason=question.reason,
                note=question.note[:500],
                usefulness=question.usefulness,
                key=question.key,
                data=dict(question.data),
                fingerprint=fingerprint if question.mergeable else b"",
                mergeable=question.mergeable,
                essential=question.essential,
            )
    except IntegrityError:  # it has been asked already, perhaps by another process at the same moment
        if earlier := (sample and sample.items.filter(closed=None).first()) or _with_key(slot, question):
            return _repeat(earlier, question)
        raise


def _make_room(slot: Slot) -> None:
    untouched = open_items(slot).filter(mergeable=True, visits=None).exclude(claimed_until__gt=timezone.now())
    if surplus := list(untouched.order_by("-usefulness", "-id").values_list("pk", flat=True)[MOST_OPEN - 1 :]):
        withdraw(Item.objects.filter(pk__in=surplus))
