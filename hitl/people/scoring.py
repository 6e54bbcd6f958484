"""Scoring a person detector on the frames that were kept apart, and on each month's hourly samples."""

from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

import numpy as np
from django.db.models import Case, Count, Max, Q, QuerySet, Value, When
from django.utils import timezone

from hitl.people.captures import FOUND_SCORE, among
from hitl.people.judging import MOST_LOST
from hitl.people.lessons import Lesson, labelled, lessons, split
from hitl.people.models import Reason
from hitl.review.models import Labelled, Sample
from hitl.review.samples import samples_of
from hitl.training.drift import MonthSet
from hitl.training.trainers import Session
from twin.registry.models import Slot
from vision.boxes import Detections
from vision.detection.detector import Detector
from vision.detection.evaluation import HIT_IOU, average_precision, detect_all, tally
from vision.labels import dataset

CERTAIN_SCORE = 0.6
LEAST_A_CAMERA = 8  # people
FURNITURE_SHARE = 0.25  # of a camera's frames with a box at one place
MOST_RECALLED, MOST_RECALLED_A_CAMERA = 150, 40  # frames of each kind
MOST_A_MONTH = 600


def part(session: Session, name: str) -> list[Lesson]:
    """``learn`` or ``score``. A sample that was deleted meanwhile is left out."""
    ids = session.remember("split", lambda: split(session.slot))[name]
    return lessons(session.slot, labelled(session.slot).filter(pk__in=ids))


def score(session: Session, folder: Path) -> dict[str, float]:
    held, detector = part(session, "score"), Detector(folder)
    found = _detect(session, detector, held)
    scores = figures(held, found)
    for prefix, checked in (("checked_", True), ("teacher_", False)):
        pairs = [(each, boxes) for each, boxes in zip(held, found, strict=True) if each.checked == checked]
        some = figures([each for each, _ in pairs], [boxes for _, boxes in pairs])
        scores |= {prefix + name: some[name] for name in ("recall", "ap50", "people") if some}
    if scores and (live_folder := session.live_folder) and live_folder != folder:
        live = Detector(live_folder)
        scores["worst_camera"] = _worst_change(held, found, _detect(session, live, held))
        scores |= _worst_loss(session, _recalled(session.slot, [*part(session, "learn"), *held]), detector, live)
    return scores


def figures(frames: Sequence[Lesson], found: Sequence[Detections]) -> dict[str, float]:
    """Nothing, where there is no one to find."""
    samples = [each.sample for each in frames]
    counts = tally(samples, found, FOUND_SCORE)
    if not counts.true:
        return {}
    rates = {"recall": round(counts.recall, 4), "precision": round(counts.precision, 4)}
    return rates | {"ap50": average_precision(samples, found)["ap50"], "people": counts.true}


def months(slot: Slot) -> list[MonthSet]:
    """By comparing times with each month's start: to truncate them, SQLite would call Python for every row."""
    zone, times = slot.workshop.tzinfo, samples_of(slot).filter(reason=Reason.HOURLY).values_list("taken", flat=True)
    if (first := times.first()) is None:
        return []
    first, last = first.astimezone(zone), (times.last() or first).astimezone(zone)
    numbers = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    starts = [datetime(number // 12, number % 12 + 1, 1, tzinfo=zone) for number in reversed(numbers)]
    month = Case(*(When(taken__gte=start, then=Value(start.date())) for start in starts))
    checked = Count("pk", filter=~Q(labelled=Labelled.MODEL))
    by_month = _hourly(slot).filter(taken__gte=first).annotate(month=month).order_by("month").values("month")
    rows = by_month.annotate(pictures=Count("pk"), checked=checked, changed=Max("labelled_at"))
    return [MonthSet(row["month"], row["pictures"], row["checked"], str(row["changed"])) for row in rows]


def score_month(slot: Slot, month: date, folder: Path) -> dict[str, float]:
    """Every checked frame, and an even spread of the teacher's."""
    with timezone.override(slot.workshop.tzinfo):
        rows = list(_hourly(slot).filter(taken__year=month.year, taken__month=month.month))
    teachers = [row for row in rows if row.labelled == Labelled.MODEL]
    rows = [row for row in rows if row.labelled != Labelled.MODEL] + teachers[:: len(teachers) // MOST_A_MONTH + 1]
    frames = lessons(slot, rows)
    return figures(frames, detect_all(Detector(folder), [each.sample for each in frames]))


def _hourly(slot: Slot) -> QuerySet[Sample]:
    return labelled(slot).filter(reason=Reason.HOURLY)


def _detect(session: Session, detector: Detector, frames: Sequence[Lesson]) -> list[Detections]:
    found = []
    for each in frames:
        session.budget.report("scoring")
        found += detect_all(detector, [each.sample])
    return found


def _worst_change(frames: Sequence[Lesson], found: Sequence[Detections], live: Sequence[Detections]) -> float:
    """In recall, on any one camera: a gain on busy cameras must not hide a loss on a quiet one."""
    changes = []
    for camera in {each.camera for each in frames}:
        rows = [row for row, each in enumerate(frames) if each.camera == camera]
        samples = [frames[row].sample for row in rows]
        new, old = (tally(samples, [boxes[row] for row in rows], FOUND_SCORE) for boxes in (found, live))
        if new.true >= LEAST_A_CAMERA:
            changes.append(new.recall - old.recall)
    return round(min(changes, default=0.0), 4)


def _recalled(slot: Slot, frames: Sequence[Lesson]) -> list[list[Lesson]]:
    """The groups of frames to look for forgetting in.

    Kinds are apart, so that sound labels of one do not hide spoiled ones of the other. So are cameras, because a
    version counts on all of them, including those that have no labelled frame to be scored on.
    """
    groups = []
    for checked in (True, False):
        kind = [each for each in frames if each.checked == checked]
        groups.append(kind[-MOST_RECALLED:])
        for camera in sorted({each.camera for each in kind}):
            groups.append([each for each in kind if each.camera == camera][-MOST_RECALLED_A_CAMERA:])
    unlabelled, nothing = samples_of(slot).filter(labelled=Labelled.NOT_YET), (np.zeros((0, 4)), np.zeros(0, int))
    for camera in unlabelled.order_by("camera").values_list("camera", flat=True).distinct():
        rows = unlabelled.filter(camera=camera).order_by("-taken")[:MOST_RECALLED_A_CAMERA]
        groups.append([Lesson(dataset.Sample(row.path, *nothing), camera, checked=False) for row in rows])
    return groups


def _worst_loss(
    session: Session, groups: Sequence[Sequence[Lesson]], candidate: Detector, live: Detector
) -> dict[str, float]:
    seen: dict[Path, list[Detections]] = {}
    for each in (each for group in groups for each in group):
        if each.sample.path not in seen and each.sample.path.exists():  # a reviewer may discard it meanwhile
            seen[each.sample.path] = [_detect(session, detector, [each])[0] for detector in (candidate, live)]
    losses = []
    for group in groups:
        frames = [each for each in group if each.sample.path in seen]
        losses.append(_forgotten(frames, *([seen[each.sample.path][side] for each in frames] for side in (0, 1))))
    return min(losses, key=lambda loss: (loss["lost"] <= MOST_LOST, loss["kept"]))


def _forgotten(frames: Sequence[Lesson], found: Sequence[Detections], live: Sequence[Detections]) -> dict[str, float]:
    """How many of the moving things that the live version is certain of are found no more.

    No label decides this: a model that learned from spoiled labels agrees well with those that were kept apart.
    """
    certain = [boxes.xyxy[boxes.scores >= CERTAIN_SCORE] for boxes in live]
    lost = total = 0
    for frame, boxes, new in zip(frames, certain, found, strict=True):
        same_camera = [other for each, other in zip(frames, certain, strict=True) if each.camera == frame.camera]
        repeats = np.sum([among(boxes, other, 0.75) for other in same_camera], axis=0)
        furniture = (repeats >= max(3, FURNITURE_SHARE * len(same_camera))) & ~among(boxes, frame.sample.xyxy, HIT_IOU)
        total += int((~furniture).sum())
        lost += int((~furniture & ~among(boxes, new.xyxy[new.scores >= FOUND_SCORE], HIT_IOU)).sum())
    return {"lost": lost, "kept": round(1 - lost / max(total, 1), 4)}
