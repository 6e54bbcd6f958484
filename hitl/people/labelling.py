"""What becomes of a frame once the teacher has looked at it."""

from collections.abc import Callable
from datetime import timedelta

import numpy as np
import shapely
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from scipy.optimize import linear_sum_assignment

from hitl.people.agreement import add_check
from hitl.people.captures import FOUND_SCORE, among
from hitl.people.doubts import SURE_SCORE
from hitl.people.models import PERSON, Reason, SpotCheck, Tuning, slot_of
from hitl.review.models import Labelled, Sample
from hitl.review.queue import Question, enqueue
from hitl.review.samples import delete_samples, samples_of, set_labels
from hitl.review.shapes import Shape, shapes_of
from twin.alarms.witnesses import WAIST_M
from twin.layout.models import Workshop
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from vision.arrays import Flags, Floats, Image
from vision.boxes import Detections, iou
from vision.images import read_image

FOR_THE_TEACHER = (Reason.SPOT_CHECK, Reason.HOURLY, Reason.COMMISSIONING)
SAME_PERSON_IOU = 0.3  # the question is whether they were found, not how neatly
BEYOND_FLOOR_M = 1.0


def waiting(workshop: Workshop) -> QuerySet[Sample]:
    return samples_of(slot_of(workshop)).filter(reason__in=FOR_THE_TEACHER, labelled=Labelled.NOT_YET, items=None)


def label_frame(pk: int, teacher: Callable[[Image], Detections]) -> Sample | None:
    """Returns the sample, unless it needed no label any more."""
    stored = Sample.objects.filter(pk=pk).first()
    if stored is None or not waiting(stored.workshop).filter(pk=pk).exists():
        return None
    people = teacher(read_image(stored.path))
    with transaction.atomic():
        if sample := waiting(stored.workshop).filter(pk=pk).first():
            _take_in(sample, people)
    return stored


def charge(workshop: Workshop, cpu_s: float) -> None:
    """Put off the next spot checks until this much processor time is within the budget."""
    tuning = Tuning.of(workshop)
    if tuning.audit_percent:
        after = max(tuning.audit_after or timezone.now(), timezone.now())
        after += timedelta(seconds=min(cpu_s * 100 / tuning.audit_percent, 7 * 24 * 3600))
        Tuning.objects.filter(workshop=workshop).update(audit_after=after)


def _take_in(sample: Sample, people: Detections) -> None:
    plan, ruled_out = sample.workshop.plan, [shape for shape in sample.shapes if shape.negative]
    confirmed_false = [shape.box for shape in ruled_out]
    people = people[~among(people.xyxy, confirmed_false)]
    detected = np.reshape(sample.data["boxes"], (-1, 5))
    detected = detected[(detected[:, 4] >= FOUND_SCORE) & ~among(detected, confirmed_false)]
    missed, extra = _unmatched(people.xyxy, detected[:, :4])
    if camera := plan.camera(sample.camera):
        counted = _on_floor(plan, camera, people.xyxy / ((sample.width, sample.height) * 2))
        missed &= counted
        counts = {"people": counted.sum(), "found": (counted & ~missed).sum(), "extra": extra.sum()}
        where = {"workshop": sample.workshop, "camera": camera.slug, "version_id": sample.data["version"]}
        add_check(SpotCheck(**where, taken=sample.taken, **{name: int(n) for name, n in counts.items()}), camera)

    labels = zip(shapes_of(people, [PERSON]), missed.tolist(), strict=True)
    shapes = [shape.model_copy(update={"focus": asked}) for shape, asked in labels] + ruled_out
    disputed = detected[extra & (detected[:, 4] >= SURE_SCORE)].tolist()
    question = Question(Reason.TEACHER, min(0.7 + 0.05 * int(missed.sum()), 0.9) if missed.any() else 0.5)
    if sample.reason != Reason.SPOT_CHECK:
        set_labels(sample, Labelled.MODEL, settings.TWIN_TEACHER, shapes=shapes)
        if sample.reason == Reason.HOURLY and (missed.any() or disputed):
            enqueue(sample, question)
        return
    if missed.any() or disputed:
        shapes += [
            Shape(label=PERSON, box=(x1, y1, x2, y2), score=score, focus=True) for x1, y1, x2, y2, score in disputed
        ]
        set_labels(sample, Labelled.NOT_YET, "", shapes=shapes)
        if enqueue(sample, question).sample_id == sample.pk:
            return
    delete_samples(Sample.objects.filter(pk=sample.pk))


def _unmatched(first: Floats, second: Floats) -> tuple[Flags, Flags]:
    """One box stands for one person."""
    fits = iou(first, second) >= SAME_PERSON_IOU
    rows, columns = linear_sum_assignment(fits, maximize=True)
    paired = fits[rows, columns]
    return ~np.isin(np.arange(len(first)), rows[paired]), ~np.isin(np.arange(len(second)), columns[paired])


def _on_floor(plan: Plan, camera: Camera, shares: Floats) -> Flags:
    """Someone beyond a window is not counted, so missing them is no fault."""
    if (model := camera.model()) is None:
        return np.ones(len(shares), bool)
    xy = model.to_floor((shares[:, :2] + shares[:, 2:]) / 2 * model.image_size, WAIST_M)
    area = shapely.union_all([shapely.Polygon(each) for each in (plan.floor, *(zone.polygon for zone in plan.zones))])
    return np.asarray(shapely.intersects_xy(area.buffer(BEYOND_FLOOR_M), xy[:, 0], xy[:, 1]))
