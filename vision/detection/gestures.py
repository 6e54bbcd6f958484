"""The gesture detector: the best checkpoint, then the threshold with the best recall on precision's plateau."""

import zlib
from dataclasses import replace
from pathlib import Path
from statistics import median_low

from vision.detection.detector import Detector
from vision.detection.evaluation import Tally, average_precision, detect_all, tally
from vision.detection.recipes import GESTURES, Recipe
from vision.detection.trainer import MAX_SCORED, WRAP_UP_S, Report, evenly, train_detector, write_report
from vision.labels.dataset import Dataset, Sample
from vision.training.budget import Budget

THRESHOLDS = [step / 20 for step in range(1, 20)]
PLATEAU_WITHIN = 0.03  # of the best precision
LEAST_RECALL_SHARE = 0.5  # of the best recall; the precision of a few sure boxes sets no plateau
SWEEP_S = 15


def three_parts(samples: list[Sample]) -> tuple[list[Sample], list[Sample], list[Sample]]:
    """Training, validation and test pictures: the set's own split, or else 6:2:2 by name."""
    if any(sample.held_out for sample in samples) and not all(sample.held_out for sample in samples):
        parts = [sample.held_out + (sample.held_out and "test" in sample.path.parts[-3:-1]) for sample in samples]
    else:
        ranked = sorted(range(len(samples)), key=lambda index: zlib.crc32(samples[index].path.name.encode()))
        parts = [(0, 0, 0, 1, 2)[rank % 5] for rank in sorted(range(len(samples)), key=ranked.__getitem__)]
    learning, validation, test = (
        [replace(sample, held_out=part > 0) for sample, own in zip(samples, parts, strict=True) if own == part]
        for part in range(3)
    )
    if not validation:  # a set with only a test split keeps it unseen
        validation = [replace(sample, held_out=True) for sample in learning[4::5]]
        del learning[4::5]
    return learning, validation, test


def choose_threshold(tallies: dict[float, Tally]) -> float:
    best_recall = max(each.recall for each in tallies.values())
    if not best_recall:
        return 0.5
    useful = {score: each for score, each in tallies.items() if each.recall >= LEAST_RECALL_SHARE * best_recall}
    top = max(each.precision for each in useful.values())
    plateau = [score for score, each in useful.items() if each.precision >= top - PLATEAU_WITHIN]
    best = max((useful[score].recall, useful[score].precision) for score in plateau)
    return median_low(score for score in plateau if (useful[score].recall, useful[score].precision) == best)


def train_gestures(dataset: Dataset, folder: Path, budget: Budget, recipe: Recipe = GESTURES) -> Report:
    learning, validation, test = three_parts(dataset.samples)
    seen = Dataset(dataset.classes, learning + validation)
    report = train_detector(seen, folder, recipe, budget, WRAP_UP_S + SWEEP_S)
    detector = Detector(folder)
    scored = evenly(validation or learning, MAX_SCORED)
    found = detect_all(detector, scored)
    min_score = choose_threshold({score: tally(scored, found, score) for score in THRESHOLDS})
    detector.spec.model_copy(update={"min_score": min_score}).write(folder)
    if test:
        scored = evenly(test, MAX_SCORED)
        found = detect_all(detector, scored)
    report |= {
        "scored_on": "test" if test else "validation" if validation else "training",
        **average_precision(scored, found),
        "min_score": min_score,
        **tally(scored, found, min_score).figures(),
        "curve": [{"threshold": score, **tally(scored, found, score).figures()} for score in THRESHOLDS],
    }
    write_report(folder, report)
    return report
