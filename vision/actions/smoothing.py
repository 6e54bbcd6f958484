"""A causal Savitzky–Golay filter that bridges dropouts."""

import numpy as np
from numpy.polynomial.polynomial import polyfit

from vision.actions.spec import STEP_S
from vision.arrays import Floats

WINDOW_S = 0.7
BRIDGE_S = 1.0  # a joint that is gone for longer is missing
ORDER = 2
WINDOW = round(WINDOW_S / STEP_S)
# By NumPy, since importing scipy.signal for savgol_coeffs would be a fifth of the time that a process takes to start.
TIMES_S = np.arange(1 - WINDOW, 1) * STEP_S
# The polynomial is read at the newest step, so nothing later is needed.
PLACE_WEIGHTS = polyfit(TIMES_S, np.eye(WINDOW), ORDER)[0].astype(np.float32)
# Its slope is too noisy there, and is read a step earlier.
SPEED_WEIGHTS = polyfit(TIMES_S + STEP_S, np.eye(WINDOW), ORDER)[1].astype(np.float32)


class Smoother:
    """Each coordinate on its own. A dropout holds the last value, and becomes a straight line once it ends."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._window = np.full((WINDOW, *shape), np.nan, np.float32)
        self._gap = np.zeros(shape, np.float32)
        self._age = np.arange(WINDOW, dtype=np.float32)[::-1].reshape(-1, *[1] * len(shape))

    def push(self, places: Floats) -> tuple[Floats, Floats]:
        """The next step's places, NaN for a dropout, give smooth places and speeds, NaN where missing."""
        seen, last = ~np.isnan(places), self._window[-1]
        held = np.concatenate([self._window[1:], last[None]])
        line = places + (last - places) * self._age / (self._gap + 1)
        window = np.where(seen & (self._age <= self._gap), line, held)
        window = np.where(np.isnan(last), places, window)
        self._gap = np.where(seen, 0, self._gap + 1)
        self._window = np.where(self._gap > BRIDGE_S / STEP_S, np.nan, window).astype(np.float32)
        return np.tensordot(PLACE_WEIGHTS, self._window, 1), np.tensordot(SPEED_WEIGHTS, self._window, 1)
