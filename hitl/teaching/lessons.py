"""What there is to learn from, and which of it is kept for testing."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from django.db.models import QuerySet
from django.utils.translation import gettext

from hitl.review.datasets import as_dataset
from hitl.review.models import Labelled, Sample
from hitl.review.samples import samples_of
from hitl.teaching.models import Clip, Trace
from hitl.teaching.syllabus import bench_of
from twin.registry.models import Slot
from vision.actions import clips
from vision.actions.segments import Segment
from vision.labels.dataset import Dataset

FEWEST_GESTURE_PICTURES = 20
FEWEST_TOOL_PICTURES = 5
KEPT_ONE_IN = 5
LEARN, VALIDATION, TEST = "train", "valid", "test"


def marked_clips(slot: Slot) -> QuerySet[Clip]:
    return bench_of(slot).clips.filter(state=Clip.State.READY).exclude(marks=[])


def labelled(slot: Slot) -> QuerySet[Sample]:
    return samples_of(slot).exclude(labelled=Labelled.NOT_YET)


def lack_of_clips(slot: Slot) -> str:
    if marked_clips(slot).exclude(held_out=True).exists():
        return ""
    return gettext("Mark the actions in at least one clip that is not kept for testing.")


def lack_of_pictures(slot: Slot, fewest: int) -> str:
    if (count := labelled(slot).exclude(marks=[]).count()) >= fewest:
        return ""
    return gettext("Label at least %(fewest)s pictures; there are %(count)s.") % {"fewest": fewest, "count": count}


def keep_clips_for_testing(slot: Slot) -> None:
    """One in five, from the fourth on. It is the newest, which the model in service has not learned from either."""
    marked = list(marked_clips(slot))
    actions = {clip.pk: {mark["action"] for mark in clip.marks} for clip in marked if not clip.held_out}
    shown_in = Counter(action for each in actions.values() for action in each)
    wanted = (len(marked) + 1) // KEPT_ONE_IN - (len(marked) - len(actions))
    for clip in reversed(marked):
        if wanted > 0 and clip.held_out is None and all(shown_in[action] > 1 for action in actions[clip.pk]):
            Clip.objects.filter(pk=clip.pk).update(held_out=True)
            shown_in.subtract(actions[clip.pk])
            wanted -= 1


def as_lesson(clip: Clip) -> clips.Clip:
    segments = tuple(Segment(**mark) for mark in clip.marks)
    return clips.Clip(clip.path, segments, held_out=bool(clip.held_out), region=clip.region, name=clip.name)


def reviewed_doubts(slot: Slot, folder: Path) -> list[clips.Clip]:
    """Their traces are written into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    lessons = []
    for trace in Trace.objects.filter(sample__in=labelled(slot).exclude(label="")).select_related("sample").iterator():
        (path := folder / f"{trace.pk}.npz").write_bytes(trace.npz)
        lessons.append(clips.Clip(path, (Segment(0, trace.seconds, trace.sample.label),)))
    return lessons


def pictures(slot: Slot, folder: Path) -> Dataset:
    """Split 6:2:2 by content, so that no version ever learned from what a later one is tested on.

    Each is linked into a subfolder named for its part. Classes that no picture shows are left out.
    """
    rows = list(labelled(slot))
    dataset, given = as_dataset(slot, rows), any(row.held_out for row in rows)
    shown = np.unique(np.concatenate([np.empty(0, int), *(sample.class_ids for sample in dataset.samples)]))
    samples = []
    for row, sample in zip(rows, dataset.samples, strict=True):
        parts = (VALIDATION, TEST) if row.held_out else (LEARN,) if given else (LEARN, LEARN, LEARN, VALIDATION, TEST)
        part = parts[int(row.digest, 16) % len(parts)]
        (link := folder / part / sample.path.name).parent.mkdir(parents=True, exist_ok=True)
        if not link.is_symlink():
            link.symlink_to(sample.path.absolute())
        class_ids = np.searchsorted(shown, sample.class_ids)
        samples.append(replace(sample, path=link, class_ids=class_ids, held_out=part != LEARN))
    return Dataset(tuple(dataset.classes[number] for number in shown), samples)
