"""Fitting the person detector to one site, without its forgetting what people look like elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision.detection.detector import SHIPPED_PEOPLE_MODEL
from vision.detection.recipes import FITTING
from vision.detection.spec import DetectorSpec
from vision.detection.trainer import Report, evenly, train_detector
from vision.errors import InputError
from vision.labels.dataset import Dataset, Sample
from vision.training.budget import Budget

LEAST_PEOPLE = 10
PEOPLED_TO_EMPTY = 4


def fit_people(
    samples: Sequence[Sample],
    folder: Path,
    budget: Budget,
    start_from: Path = SHIPPED_PEOPLE_MODEL,
    rehearsal: Sequence[Sample] = (),
) -> Report:
    """A sample that is listed twice counts twice. ``rehearsal`` shows people in other clothes, poses and places."""
    peopled = [sample for sample in samples if not sample.held_out and len(sample.xyxy)]
    if (count := sum(len(sample.xyxy) for sample in peopled)) < LEAST_PEOPLE:
        raise InputError(
            "The frames show people only %(count)s times, and fitting needs %(least)s. Use frames from working hours.",
            count=count,
            least=LEAST_PEOPLE,
        )
    # However long the empty night was, it stays a small part of what is learned.
    empty = [sample for sample in samples if not sample.held_out and not len(sample.xyxy)]
    chosen = peopled + evenly(empty, len(peopled) // PEOPLED_TO_EMPTY + 1) + [s for s in samples if s.held_out]
    spec = DetectorSpec.read(start_from)
    recipe = replace(FITTING, start_from=start_from, input_pixels=spec.input_pixels, mixed_in=rehearsal)
    return train_detector(Dataset(spec.classes, chosen), folder, recipe, budget)
