"""Samples in the form that trainers take."""

from collections.abc import Iterable

import numpy as np

from hitl.review.classes import classes_of
from hitl.review.models import Labelled, Sample
from hitl.review.samples import samples_of
from twin.registry.models import Slot
from vision.labels import dataset


def as_dataset(slot: Slot, samples: Iterable[Sample] | None = None) -> dataset.Dataset:
    """These samples in their order, or else all the slot's labelled ones. A class's id is its place in ``classes``."""
    rows = list(samples_of(slot).exclude(labelled=Labelled.NOT_YET) if samples is None else samples)
    used = {name for row in rows for name in (row.label, *(mark.get("label", "") for mark in row.marks))}
    ids = {one.name: one.id for one in classes_of(slot, also=sorted(used - {""}))}
    return dataset.Dataset(tuple(ids), [_converted(row, ids) for row in rows])


def _converted(row: Sample, ids: dict[str, int]) -> dataset.Sample:
    shapes = row.shapes
    real = [shape for shape in shapes if not shape.negative]
    outlines = tuple(np.array(shape.polygon, np.float32) if shape.polygon else None for shape in real)
    return dataset.Sample(
        path=row.path,
        xyxy=np.array([shape.box for shape in real], np.float32).reshape(-1, 4),
        class_ids=np.array([ids.get(shape.label, 0) for shape in real], int),
        held_out=row.held_out,
        outlines=outlines if any(shape.polygon for shape in real) else (),
        label=row.label,
        negatives=np.array([shape.box for shape in shapes if shape.negative], np.float32).reshape(-1, 4),
    )
