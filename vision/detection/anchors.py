"""Anchors from a site's own labels: K-means++ over box shapes, crossed with the usual areas."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans2

from vision.arrays import Floats

MAX_K = 12
PAPER_RATIOS = [0.4, 1.0, 2.0]
FLAT_GAIN = 0.025  # one more shape must add this much mean IoU to be worth it


@dataclass(frozen=True)
class Shapes:
    ratios: list[float]  # width over height
    mean_iou_by_k: list[float]  # the curve that K was read from, starting at K = 1


def choose_shapes(sizes_wh: Floats, k: int | None = None) -> Shapes:
    """Cluster aspect ratios for K = 1…12 and take ``k``, or else the first K where mean IoU flattens."""
    log_ratios = np.log(sizes_wh[:, 0] / sizes_wh[:, 1]).astype(float).round(3)
    centres, curve = [], []
    for count in range(1, min(MAX_K, len(np.unique(log_ratios))) + 1):
        found, _ = kmeans2(log_ratios, count, iter=30, minit="++", rng=np.random.default_rng(0))
        # Two boxes of equal area whose log ratios differ by d share exp(-d/2) of it.
        shared = np.exp(-np.abs(log_ratios[:, None] - found).min(axis=1) / 2)
        centres.append(np.sort(found))
        curve.append(round(float((shared / (2 - shared)).mean()), 4))
    flat_from = next((count for count, gain in enumerate(np.diff(curve), 1) if gain < FLAT_GAIN), len(curve))
    return Shapes(np.exp(centres[min(k or flat_from, len(curve)) - 1]).round(3).tolist(), curve)


def cross_with_areas(ratios: list[float], sizes_wh: Floats, levels: int) -> list[list[list[float]]]:
    """Width and height of each anchor of each pyramid level, finest first.

    As in the paper, each level's area is four times the last; the ladder is centred on the commonest area.
    """
    counts, edges = np.histogram(np.log(sizes_wh.prod(axis=1)).round(2), bins=16)
    modal_area = np.exp(edges[counts.argmax() : counts.argmax() + 2].mean())
    level_areas = modal_area * 4.0 ** (np.arange(levels) - (levels - 1) / 2)
    return [
        [[round(float(np.sqrt(area * ratio)), 1), round(float(np.sqrt(area / ratio)), 1)] for ratio in ratios]
        for area in level_areas
    ]
