"""Which of a workshop's labelled frames a run learns from, and which it keeps apart to be judged on."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from hitl.people.captures import among
from hitl.review.datasets import as_dataset
from hitl.review.models import Labelled, Sample
from hitl.review.samples import samples_of
from twin.registry.models import Slot
from twin.suppressions.likeness import Likeness, Look, cut_out
from vision.images import read_image
from vision.labels import dataset

HELD_EVERY = 5
GAP_S = 5.0  # frames of one camera that are closer than this show the same people in the same places
MOST_LEARNED, MOST_SCORED = 800, 300  # of the checked frames, and as many of the teacher's
LEAST_PEOPLE = 15
MOST_RULINGS = 200


@dataclass(frozen=True)
class Lesson:
    sample: dataset.Sample
    camera: str
    checked: bool  # by a person, here or wherever it was imported from


def labelled(slot: Slot) -> QuerySet[Sample]:
    return samples_of(slot).exclude(labelled=Labelled.NOT_YET)


def obstacle(slot: Slot) -> str:
    frames = labelled(slot).filter(held_out=False).exclude(class_names="\n").values_list("marks", flat=True)
    if sum(not mark.get("negative") for marks in frames[:LEAST_PEOPLE] for mark in marks) >= LEAST_PEOPLE:
        return ""
    return _("Labelled frames must show people at least %(count)s times. Fit a camera, or review more frames.") % {
        "count": LEAST_PEOPLE
    }


def split(slot: Slot) -> dict[str, list[int]]:
    """The last fifth of each camera's month is kept apart, for checked frames and the teacher's alike.

    That end only moves forward, so the live version has not learned from these frames either.
    """
    groups: dict[tuple[str, str, bool], list[Sample]] = defaultdict(list)
    held, zone = list[Sample](), slot.workshop.tzinfo
    for row in labelled(slot).only("camera", "taken", "labelled", "held_out"):
        month = f"{row.taken.astimezone(zone):%Y-%m}"
        (held if row.held_out else groups[row.camera, month, _checked(row)]).append(row)
    learn = []
    for rows in groups.values():
        cut = len(rows) - len(rows) // HELD_EVERY
        learn += rows[:cut]
        held += rows[cut:]
    times = defaultdict(list)
    for row in sorted(held, key=lambda row: row.taken):
        times[row.camera].append(row.taken.timestamp())
    apart = [row for row in learn if not _near(times[row.camera], row.taken.timestamp())]
    # Files that were uploaded together have no times of their own, and go by their order.
    learn = apart if len(apart) >= len(learn) / 2 else learn
    return {"learn": _at_most(learn, MOST_LEARNED), "score": _at_most(held, MOST_SCORED)}


def lessons(slot: Slot, rows: Iterable[Sample]) -> list[Lesson]:
    """Where the teacher boxed the very thing that a person ruled out in another frame, the person is right."""
    rows = list(rows)
    ruled_out = samples_of(slot).filter(labelled=Labelled.PERSON, marks__icontains="negative").reverse()
    rulings: dict[str, list[tuple[Path, tuple[float, ...]]]] = defaultdict(list)
    for row in ruled_out[:MOST_RULINGS]:
        size = (row.width, row.height) * 2
        rulings[row.camera] += [(row.path, tuple(np.divide(each.box, size))) for each in row.shapes if each.negative]
    likeness = cache(lambda path, box: Likeness(cut_out(read_image(path), box)))

    def mended(row: Sample, sample: dataset.Sample) -> dataset.Sample:
        false = np.zeros(len(sample.xyxy), bool)
        for path, box in () if _checked(row) else rulings[row.camera]:
            there = among(sample.xyxy / ((row.width, row.height) * 2), box) & ~false
            if there.any():
                look = likeness(path, box).look(cut_out(read_image(row.path), box), np.zeros((0, 4)))
                false |= there & (look is Look.ALONE)
        negatives = np.vstack([sample.negatives, sample.xyxy[false]])
        return dataset.Sample(sample.path, sample.xyxy[~false], np.zeros((~false).sum(), int), negatives=negatives)

    samples = as_dataset(slot, rows).samples
    return [Lesson(mended(row, each), row.camera, _checked(row)) for row, each in zip(rows, samples, strict=True)]


def _checked(row: Sample) -> bool:
    return row.labelled != Labelled.MODEL


def _near(times: Sequence[float], time: float) -> bool:
    first = bisect_left(times, time - GAP_S)
    return first < len(times) and times[first] < time + GAP_S


def _at_most(rows: list[Sample], most: int) -> list[int]:
    """Of each kind, the newest half and an even spread of the rest."""
    chosen = []
    for checked in (True, False):
        ids = [row.pk for row in sorted(rows, key=lambda row: row.taken) if _checked(row) == checked]
        older, newest = ids[: -(most // 2)], ids[-(most // 2) :]
        chosen += older[:: -(-len(older) // (most // 2)) or 1] + newest
    return chosen
