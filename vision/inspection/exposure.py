"""Pictures that show too little to be evidence."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.inspection.results import Reason

# Grey levels. A model that learned from darker or plainer pictures than these has lower limits.
DARK_BELOW = 40.0
BLANK_BELOW = 1.2
MARGIN = 0.7


def exposure(image: Image) -> Floats:
    """The level of the brightest parts, and the contrast, both without the sensor's noise."""
    small = cv2.blur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (5, 5))[::3, ::3]
    return np.array([np.sort(small, axis=None)[small.size * 19 // 20], small.std()], np.float32)


def exposure_limits(learned: Floats) -> Floats:
    limits: Floats = np.minimum([DARK_BELOW, BLANK_BELOW], MARGIN * np.quantile(learned, 0.02, axis=0))
    return limits.clip(min=[5.0, 0.1])


def exposure_fault(image: Image, limits: Floats) -> Reason:
    dark, blank = exposure(image) < limits
    return "dark" if dark else "blank" if blank else ""
