"""Changed copies of a picture: those that must still be classified, and those too blurred to be evidence."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.arrays import Image
from vision.inspection.classifier import BLURRED, NOISY, RELIT, SOFT

MODERATE_BLUR_PX = (0.6, 1.7)  # the Gaussian's deviation
HEAVY_BLUR_PX = (2.4, 7.0)
NOISE_LEVELS = (2.0, 16.0)
GAINS = (0.55, 1.5)


def blurred(image: Image, deviation_px: float) -> Image:
    return cv2.GaussianBlur(image, (0, 0), deviation_px)


def noisy(image: Image, levels: float, random: np.random.Generator, *, coloured: bool = False) -> Image:
    noise = random.standard_normal((*image.shape[:2], 3 if coloured else 1), np.float32)
    return cv2.add(image, noise.repeat(1 if coloured else 3, 2) * levels, dtype=cv2.CV_8U)


def relit(image: Image, gain: float) -> Image:
    return cv2.convertScaleAbs(image, alpha=gain)


def flipped(image: Image, random: np.random.Generator) -> Image:
    """Never a quarter turn: the direction of rolling or grinding is part of what a surface looks like."""
    way = int(random.integers(-1, 3))
    return image if way == 2 else cv2.flip(image, way)


def changed_copies(image: Image, count: int, random: np.random.Generator) -> Iterator[tuple[Image, int]]:
    for number in range(count):
        copy, gain = flipped(image, random), np.exp(random.uniform(*np.log(GAINS)))
        if number % 3 == 0:
            yield blurred(copy, random.uniform(*MODERATE_BLUR_PX)), SOFT
        elif number % 3 == 1:
            if random.random() < 0.3:
                copy = relit(blurred(copy, random.uniform(0.5, 1.2)), gain)
            yield noisy(copy, random.uniform(*NOISE_LEVELS), random, coloured=random.random() < 0.3), NOISY
        else:
            yield relit(copy, gain), RELIT


def blurred_copy(image: Image, random: np.random.Generator) -> tuple[Image, int]:
    """Out of focus, or smeared by movement."""
    copy = flipped(image, random)
    if random.random() < 0.75:
        copy = blurred(copy, np.exp(random.uniform(*np.log(HEAVY_BLUR_PX))))
    else:
        copy = cv2.blur(copy, random.permutation([1, int(random.integers(13, 32))]).tolist())
    return (noisy(copy, random.uniform(0.5, 2), random) if random.random() < 0.3 else copy), BLURRED
