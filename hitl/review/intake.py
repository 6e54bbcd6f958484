"""What users do to the library: bring a picture, or delete some."""

from typing import Literal, TypeAlias

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from hitl.review.kinds import UPLOADED, kind_of
from hitl.review.models import Labelled, Sample
from hitl.review.queue import Question, enqueue
from hitl.review.samples import Capture, delete_samples, digest_of, prepared, samples_of, set_labels, store
from hitl.review.shapes import as_json
from twin.accounts.audit import Actor, record
from twin.registry.models import Slot
from vision.errors import InputError

Result: TypeAlias = Literal["added", "updated", "unchanged", "kept", "queued"]

LABEL_IT = Question(UPLOADED, merge=False)


def take_in(slot: Slot, capture: Capture, *, overrule: bool = False) -> tuple[Sample, Result]:
    """Store a picture, and queue it if it has no labels. One that is there already takes the labels instead.

    Labels that a person checked are kept, unless the new ones ``overrule`` them.
    """
    if not kind_of(slot.task).takes_pictures:
        raise InputError("This task is not labelled on pictures.")
    picture = prepared(slot, capture)
    with transaction.atomic():
        sample = samples_of(slot).filter(digest=digest_of(picture)).order_by("pk").first()
        if capture.labelled == Labelled.NOT_YET:
            if sample and sample.labelled in (Labelled.IMPORTED, Labelled.PERSON):
                return sample, "unchanged"
            sample = sample or store(slot, capture, picture)
            if sample.items.filter(closed=None).exists():
                return sample, "unchanged"
            enqueue(sample, LABEL_IT)
            return sample, "queued"
        if sample is None:
            return store(slot, capture, picture), "added"
        marks = as_json(inside for shape in capture.shapes if (inside := shape.within(*picture.size_wh)))
        if sample.labelled != Labelled.NOT_YET and (sample.label, sample.marks) == (capture.label, marks):
            return sample, "unchanged"
        if sample.labelled == Labelled.PERSON and not overrule:
            return sample, "kept"
        if not set_labels(sample, capture.labelled, capture.labelled_by, capture.label, capture.shapes):
            return sample, "kept"
        sample.items.filter(closed=None, reason=UPLOADED).delete()
        return sample, "updated"


def delete_chosen(slot: Slot, samples: QuerySet[Sample], actor: Actor) -> int:
    if count := delete_samples(samples.filter(**slot.fields)):
        record(actor, gettext_noop("Samples deleted"), slot, {gettext_noop("deleted"): (0, count)}, slot.workshop)
        if changed := kind_of(slot.task).on_library_changed:
            changed(slot, actor)
    return count
