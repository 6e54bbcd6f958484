"""Fitting the classifier, with its confidence and its limits set on pictures that it did not learn from."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from vision.arrays import Floats, Ints
from vision.inspection.classifier import BLURRED, CLEAN, LOOKS, Exemplars, Likeness

FOLDS = 5
KNOWN_AS_UNKNOWN = 0.035  # the share of a known class that its limit sends to review
LOOK_MARGINS = (1.0, 0.9, 0.85)  # of the limit; a changed look has to fit more closely
BLUR_ODDS = 4.0  # to one, before a picture is called blurred


@dataclass(frozen=True)
class FittedClasses:
    arrays: dict[str, np.ndarray]
    truth: Ints  # of each clean exemplar
    found: Ints  # by the fold that had not learned it


def fit_classes(exemplars: Exemplars, good_id: int | None) -> FittedClasses:
    arrays = exemplars.arrays()
    exemplars = Exemplars.from_arrays(arrays)  # as they will be read back
    points = (exemplars.statistics - arrays["centre"]) / arrays["scale"]
    is_blurred = exemplars.kinds == BLURRED
    blur_weights, blur_bias = fit_logistic(points, is_blurred.astype(int), 2)
    arrays["blur_weights"], arrays["blur_bias"] = blur_weights[:, 1], np.array(blur_bias[1] - np.log(BLUR_ODDS))

    points, exemplars = points[~is_blurred], exemplars[~is_blurred]
    class_ids, clean = exemplars.class_ids, exemplars.kinds == CLEAN
    count, folds = int(class_ids.max()) + 1, _folds(exemplars)
    logits = np.zeros((len(points), count))
    for fold in np.unique(folds):
        apart = folds == fold
        weights, bias = fit_logistic(points[~apart], class_ids[~apart], count)
        logits[apart] = points[apart] @ weights + bias
    weights, bias = fit_logistic(points, class_ids, count)
    temperature = fit_temperature(logits, class_ids, int(clean.sum()))
    arrays["weights"], arrays["bias"] = weights / np.float32(temperature), bias / np.float32(temperature)

    arrays["limits"] = _limits(points, exemplars, folds, good_id)
    return FittedClasses(arrays, class_ids[clean], logits[clean].argmax(axis=1))


def _limits(points: Floats, exemplars: Exemplars, folds: Ints, good_id: int | None) -> Floats:
    """For each class and look: its usual distance, times one margin, as a small class cannot show its own."""
    usual, ratios = np.ones((exemplars.class_ids.max() + 1, len(LOOKS))), [np.ones(1)]
    for (each, look), _ in np.ndenumerate(usual):
        if each == good_id:  # the good surface has its own limit
            continue
        own = (exemplars.class_ids == each) & np.isin(exemplars.kinds, LOOKS[look])
        typical = own & (exemplars.kinds == LOOKS[look][0])
        distances = np.concatenate(
            [
                Likeness(points[own & (folds != fold)]).distance(points[typical & (folds == fold)])
                for fold in np.unique(folds[own])
            ]
        )
        usual[each, look] = np.median(distances) + 1e-6
        ratios += [distances / usual[each, look]] if look == 0 else []
    limits: Floats = usual * LOOK_MARGINS * max(1.2, np.quantile(np.concatenate(ratios), 1 - KNOWN_AS_UNKNOWN))
    return limits


def _folds(exemplars: Exemplars) -> Ints:
    """Each class's pictures are dealt out in turn, so that every fold leaves some of every class to learn from."""
    folds = np.zeros(len(exemplars.pictures), int)
    for each in np.unique(exemplars.class_ids):
        own = exemplars.class_ids == each
        folds[own] = np.unique(exemplars.pictures[own], return_inverse=True)[1] % FOLDS
    return folds


def fit_logistic(points: Floats, class_ids: Ints, count: int) -> tuple[Floats, Floats]:
    """Weights and biases, with a column for each class."""
    weights, bias = np.zeros((points.shape[1], count), np.float32), np.zeros(count, np.float32)
    if count > 1:
        fitted = LogisticRegression(C=0.3, class_weight="balanced", max_iter=500).fit(points, class_ids)
        weights[:, -len(fitted.coef_) :], bias[-len(fitted.coef_) :] = fitted.coef_.T, fitted.intercept_
    return weights, bias


def fit_temperature(logits: Floats, class_ids: Ints, pictures: int) -> float:
    """Platt's targets: getting n pictures right earns a confidence of (n + 1) / (n + 2), and no more."""
    if (count := logits.shape[1]) < 2:
        return 1.0
    doubt = 1 / (pictures + 2)
    targets = np.where(np.arange(count) == class_ids[:, None], 1 - doubt, doubt / (count - 1))

    def loss(log_temperature: float) -> float:
        return float(-(targets * log_softmax(logits / np.exp(log_temperature), axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-1.5, 3), method="bounded").x))
