"""Scoring a model on pictures whose class is known."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import mannwhitneyu

from vision.inspection.central import Central
from vision.inspection.examples import Example
from vision.inspection.inspector import DEFAULTS, Inspector
from vision.inspection.pictures import read_picture
from vision.inspection.results import GOOD, Result, Thresholds, Verdict
from vision.inspection.spec import InspectionSpec
from vision.inspection.trade_off import trade_off


def evaluate(
    folder: Path,
    examples: Sequence[Example],
    thresholds: Thresholds = DEFAULTS,
    keep_going: Callable[[], bool] = lambda: True,
) -> dict[str, Any]:
    """``keep_going`` is asked before each picture; the scores are of those that were reached."""
    central = Central(folder) if InspectionSpec.read(folder).tier == "central" else None
    model = central or Inspector(folder, boxes=False)
    results = []
    for example in examples:
        if not keep_going():
            break
        image = read_picture(example.path)
        if isinstance(model, Inspector):
            results.append(model.inspect(image, thresholds))
        else:
            scores = model.classify(image)
            label = max(scores, key=scores.__getitem__)
            sure = scores[label] >= thresholds.min_confidence
            verdict: Verdict = "review" if not sure else "pass" if label == GOOD else "fail"
            size_wh = image.shape[1], image.shape[0]
            results.append(Result(verdict=verdict, label=label, confidence=scores[label], image_size=size_wh))
    return summary([example.label for example in examples[: len(results)]], results, model.classes)


def summary(truth: Sequence[str], results: Sequence[Result], classes: Sequence[str]) -> dict[str, Any]:
    good = [result for label, result in zip(truth, results, strict=True) if label == GOOD]
    defective = [result for label, result in zip(truth, results, strict=True) if label != GOOD]
    low, high = ([each.anomaly for each in part if each.anomaly is not None] for part in (good, defective))
    return {
        "pictures": len(results),
        **agreement(truth, [result.label for result in results], classes),
        "reviewed": _share(results, "review"),
        "good_passed": _share(good, "pass"),
        "defects_passed": _share(defective, "pass"),
        "defects_reviewed": _share(defective, "review"),
        "auroc": round(float(mannwhitneyu(high, low).statistic) / len(low) / len(high), 4) if low and high else None,
        "curve": trade_off(low, high) if low or high else [],
    }


def agreement(truth: Sequence[str], found: Sequence[str], classes: Sequence[str]) -> dict[str, Any]:
    """Accuracy and the confusion matrix, whose rows are the truth. A model of one class has neither."""
    if len(classes) < 2 or not truth:
        return {"accuracy": None, "confusion": None}
    names = list(dict.fromkeys([*classes, *truth]))
    matrix = np.zeros((len(names), len(names)), int)
    np.add.at(matrix, ([names.index(name) for name in truth], [names.index(name) for name in found]), 1)
    confusion = {"classes": names, "matrix": matrix.tolist()}
    return {"accuracy": round(float(matrix.trace() / len(truth)), 4), "confusion": confusion}


def _share(results: Sequence[Result], verdict: Verdict) -> float | None:
    return round(sum(result.verdict == verdict for result in results) / len(results), 4) if results else None
