"""Mend a set whose labels are faulty: the student finds the worst pictures, and the teacher relabels those."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vision.arrays import Image
from vision.boxes import Detections, areas, intersections, iou
from vision.detection.detector import Detector, input_size
from vision.images import read_image, resize
from vision.labels.dataset import Dataset, Sample
from vision.progress import progress

STUDENT_MIN_SCORE = 0.2
TEACHER_SURE_SCORE = 0.85  # a person this certain is added
RELATED_IOU = 0.3


def disagreement(student: Detector, sample: Sample) -> float:
    """Grows with people whom the student sees without a label, and labels where it sees no one."""
    image = read_image(sample.path)
    size_wh = image.shape[1::-1]
    pixels = resize(image, input_size(size_wh, min(size_wh[0] * size_wh[1], student.spec.input_pixels)))
    found = student.detect_scaled(pixels, size_wh, STUDENT_MIN_SCORE)
    related = iou(found.xyxy, sample.xyxy) > RELATED_IOU
    return float(np.square(found.scores[~related.any(axis=1)]).sum() + 0.25 * (~related.any(axis=0)).sum())


def merge(sample: Sample, sure: Detections) -> Sample:
    """Add the people whom the labels miss, and drop single boxes round whole groups.

    A label that the teacher does not see stays: most are small or half-hidden people, who matter most.
    """
    inside = intersections(sample.xyxy, sure.xyxy) > 0.8 * areas(sure.xyxy)
    is_group = (inside.sum(axis=1) >= 2) & (iou(sample.xyxy, sure.xyxy).max(axis=1, initial=0) < 0.5)
    xyxy = sample.xyxy[~is_group]
    for box in sure.xyxy[np.argsort(-sure.scores), None]:
        if iou(box, xyxy).max(initial=0) < RELATED_IOU:
            xyxy = np.vstack([xyxy, box])
    return replace(sample, xyxy=xyxy, class_ids=np.zeros(len(xyxy), int))


def mend(dataset: Dataset, student: Detector, teacher: Callable[[Image, float], Detections], worst: int) -> Dataset:
    samples = list(dataset.samples)
    scores = np.array([disagreement(student, sample) for sample in progress(samples, "Looking for doubtful labels")])
    for index in progress(np.argsort(-scores)[:worst], "Asking the teacher"):
        samples[index] = merge(samples[index], teacher(read_image(samples[index].path), TEACHER_SURE_SCORE))
    return Dataset(dataset.classes, samples)
