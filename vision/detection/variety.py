"""Telling a fixed camera's frames apart, so that labelling is not spent on near-duplicates."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Image
from vision.images import resize

THUMBNAIL_WH = (64, 48)
CHANGED_LEVELS = 16  # of grey; noise and compression stay below it


def thumbnail(image: Image) -> Image:
    return cv2.cvtColor(resize(image, THUMBNAIL_WH), cv2.COLOR_BGR2GRAY)


def _differences(one: Image, others: Sequence[Image] | Image) -> Image:
    changed: Image = (np.abs(np.asarray(others, np.int16) - one) > CHANGED_LEVELS).mean(axis=(1, 2))
    return changed


def novelty(one: Image, others: Sequence[Image]) -> float:
    """The share of a thumbnail that differs from the likest of the others. One person who moved is about 0.003."""
    return float(_differences(one, others).min()) if len(others) else 1.0


def most_varied(thumbnails: Sequence[Image], count: int) -> list[int]:
    """Indices, each the frame least like those before it, so that any first few are varied too. No two are alike."""
    stack = np.asarray(thumbnails, np.int16)
    nearest, chosen = np.ones(len(stack)), list[int]()
    while len(chosen) < count and nearest.max(initial=0) > 0:
        chosen.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, _differences(stack[chosen[-1]], stack))
    return chosen
