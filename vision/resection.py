"""Fitting a camera to points on the floor by least squares."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import least_squares

from vision.arrays import Floats
from vision.camera import CameraModel

USUAL_HEIGHT_M = 8.0
USUAL_HEIGHT_SPREAD = 0.5  # of its logarithm
KNOWN_HEIGHT_SPREAD = 0.02
CLICK_NOISE = 0.002  # of the picture's longer side
CLICK_NOISE_WEIGHT = 2  # in degrees of freedom: it rules with four points, and fades as they grow in number
EXTRA_TERM_COST = 7.0  # chi-squared at p = 0.01
NEAREST_M = 0.05


@dataclass(frozen=True)
class Assumptions:
    height_m: float | None = None
    bent: bool = False  # solve for lens distortion
    pixel_aspect: float = 1.0  # vertical over horizontal focal length


@dataclass(frozen=True)
class Fit:
    model: CameraModel
    assumed: Assumptions
    residuals_px: Floats  # N × 2
    leverage: Floats  # N × 2 × 2: how far each point pulls the fit onto itself
    noise_px: float  # of one coordinate of a click
    misfit_px: float  # the same, by the residuals alone
    height_spread: float  # of the height's logarithm
    cost: float  # compares fits of the same points under different assumptions; lower is better


def fit_camera(pixels: Floats, floor: Floats, image_size: tuple[int, int], assumed: Assumptions) -> Fit | None:
    """The likeliest camera above the floor, with its optical centre mid-picture; None when there is none.

    Seen from straight above, a floor fixes only the ratio of focal length to height, so the height has a prior.
    """
    problem = _Problem(pixels, floor, image_size, assumed)
    values = min(problem.starts(), key=lambda start: float(np.sum(problem.residuals(start) ** 2)), default=None)
    if values is None:
        return None
    usual_px = problem.noise_px
    spare = 2 * len(pixels) - len(values)
    for _ in range(2):  # the second time, the prior is weighed against the noise that the first time showed
        with np.errstate(all="ignore"):
            result = least_squares(problem.residuals, values, method="lm", x_scale="jac", max_nfev=600)
        values, jacobian = result.x, np.asarray(result.jac, float)
        residuals_px = result.fun[:-1].reshape(-1, 2)
        squares = float(np.sum(residuals_px**2))
        if not np.isfinite(jacobian).all() or not math.isfinite(squares):
            return None
        weighed_px = problem.noise_px
        padded = squares + CLICK_NOISE_WEIGHT * usual_px**2
        problem.noise_px = math.sqrt(padded / (spare + CLICK_NOISE_WEIGHT))
    covariance = np.linalg.pinv(jacobian.T @ jacobian, hermitian=True)
    slopes = jacobian[:-1].reshape(len(pixels), 2, -1)
    extras = assumed.bent + (assumed.pixel_aspect != 1)
    return Fit(
        model=problem.camera(values),
        assumed=assumed,
        residuals_px=residuals_px,
        leverage=slopes @ covariance @ slopes.transpose(0, 2, 1),
        noise_px=problem.noise_px,
        misfit_px=math.sqrt(squares / spare),
        height_spread=weighed_px * math.sqrt(max(covariance[5, 5], 0)),
        cost=(2 * len(pixels) - 7 + CLICK_NOISE_WEIGHT) * math.log(padded + result.fun[-1] ** 2)
        + EXTRA_TERM_COST * extras,
    )


class _Problem:
    """The unknowns are rotation (3), position (x, y, log z), log focal length and perhaps the lens's bend."""

    def __init__(self, pixels: Floats, floor: Floats, image_size: tuple[int, int], assumed: Assumptions) -> None:
        self.pixels, self.image_size, self.assumed = pixels, image_size, assumed
        self.origin = np.append(floor.mean(axis=0), 0)  # site coordinates can be in the millions
        self.points = np.column_stack([floor, np.zeros(len(floor))]) - self.origin
        self.centre_px = np.divide(image_size, 2)
        self.noise_px = CLICK_NOISE * max(image_size)

    def starts(self) -> list[Floats]:
        """The best pose at each of a range of focal lengths."""
        found = []
        for focal_px in max(self.image_size) * np.geomspace(0.25, 8, 9):
            try:
                solved, rotation, translation = cv2.solvePnP(
                    self.points, self.pixels, self._matrix(focal_px), np.zeros(5), flags=cv2.SOLVEPNP_SQPNP
                )
            except cv2.error:
                continue
            if not solved:
                continue
            x, y, z = -cv2.Rodrigues(rotation)[0].T @ translation.ravel()
            if z > 0:
                bend = [0.0] * self.assumed.bent
                found.append(np.array([*rotation.ravel(), x, y, math.log(z), math.log(focal_px), *bend]))
        return found

    def residuals(self, values: Floats) -> Floats:
        axes, position, focal_px, bend = self._parts(values)
        local = (self.points - position) @ axes.T
        rays = local[:, :2] / np.maximum(local[:, 2:], NEAREST_M)
        if bend:
            rays *= 2 / (1 + np.sqrt(np.maximum(1 + 4 * bend * np.sum(rays**2, axis=1, keepdims=True), 0)))
        misses = rays * (focal_px, focal_px * self.assumed.pixel_aspect) + self.centre_px - self.pixels
        spread = KNOWN_HEIGHT_SPREAD if self.assumed.height_m else USUAL_HEIGHT_SPREAD
        surprise = (values[5] - math.log(self.assumed.height_m or USUAL_HEIGHT_M)) / spread
        return np.append(misses, surprise * self.noise_px)

    def camera(self, values: Floats) -> CameraModel:
        axes, position, focal_px, bend = self._parts(values)
        # The division model, whose barrel never folds back, in OpenCV's rational terms (its Padé approximant).
        lens = [5 * bend, 6 * bend**2, 0, 0, bend**3, 6 * bend, 10 * bend**2, 4 * bend**3]
        return CameraModel(self._matrix(focal_px), lens, values[:3], -axes @ (position + self.origin), self.image_size)

    def _parts(self, values: Floats) -> tuple[Floats, Floats, float, float]:
        height_m, focal_px = np.exp(np.clip(values[5:7], -20, 20))
        position = np.array([values[3], values[4], height_m])
        axes = np.asarray(cv2.Rodrigues(values[:3])[0], float)
        return axes, position, focal_px, values[7] if self.assumed.bent else 0.0

    def _matrix(self, focal_px: float) -> Floats:
        u, v = self.centre_px
        return np.array([[focal_px, 0, u], [0, focal_px * self.assumed.pixel_aspect, v], [0, 0, 1]])
