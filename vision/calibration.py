"""Calibrating a camera from spots matched between its picture and the floor, and saying how far to trust it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

from vision.arrays import Floats
from vision.camera import CameraModel
from vision.errors import InputError
from vision.resection import EXTRA_TERM_COST, Assumptions, Fit, fit_camera

FEWEST_POINTS = 4
FEWEST_FOR_LENS = 6
FEWEST_FOR_BLAME = 5  # any four pairs nearly fit, so none of them stands out
WORST_MISFIT = 0.015  # of the picture's longer side
OPEN_HEIGHT_SPREAD = 0.15  # with more doubt than this, the height comes mostly from its prior
HEIGHT_CONFLICT_COST = 12.0
WIDE_PICTURE = 16 / 9
HEIGHTS_M = (0.3, 150.0)
FIELDS_OF_VIEW_DEG = (2.0, 165.0)


@dataclass(frozen=True)
class Calibration:
    model: CameraModel
    error_m: float  # to be expected of another spot among the given ones; more than the fit's own residual
    point_errors_m: Floats
    worst: int | None  # index of the pair that agrees least with the others
    height_is_open: bool  # the points do not fix the mounting height and none was given
    lens_solved: bool
    picture_share: float  # how much of the picture the points span

    @property
    def height_m(self) -> float:
        return float(self.model.position[2])


def solve(
    pixels: ArrayLike, floor: ArrayLike, image_size: tuple[int, int], height_m: float | None = None
) -> Calibration:
    """Pose, focal length and, where it clearly helps, lens distortion. ``height_m`` is a known mounting height."""
    uv, xy = np.array(pixels, float).reshape(-1, 2), np.array(floor, float).reshape(-1, 2)
    _check_spread(uv, xy, image_size)
    fits = _sound_fits(uv, xy, image_size, None)
    if not fits:
        raise _why_no_fit(uv, xy, image_size)
    if height_m is not None:
        free, fits = fits[0], _sound_fits(uv, xy, image_size, height_m)
        implied_m = float(free.model.position[2])
        far_off = abs(math.log(implied_m / height_m)) > 0.25
        if not fits or (far_off and fits[0].cost - free.cost > HEIGHT_CONFLICT_COST):
            raise InputError(
                "The points put the camera %(implied)s m above the floor, not %(given)s m. "
                "Check the mounting height and the scale of the plan.",
                implied=f"{implied_m:.1f}",
                given=f"{height_m:g}",
            )
    _check_plausible(fits[0].model)
    return _assess(fits, uv, xy)


def check_lens(model: CameraModel) -> None:
    """Refuse a ready-made calibration that cannot place anyone."""
    if not model.position[2] > 0:
        raise InputError(
            "The calibration puts the camera at or below the floor. "
            "Rotation and translation must take the world, with z up, to the camera."
        )
    steps = np.linspace(0, 1, 9)
    if np.isnan(model.to_floor(np.stack(np.meshgrid(steps, steps), axis=-1) * model.image_size)).all():
        raise InputError("By its calibration the camera does not see the floor.")


def _sound_fits(uv: Floats, xy: Floats, image_size: tuple[int, int], height_m: float | None) -> list[Fit]:
    """The fits that meet the points, best first."""
    shape = image_size[0] / image_size[1]
    # Sub-streams often squeeze a 16:9 view into a picture such as 704 × 576.
    aspects = (1.0, WIDE_PICTURE / shape) if 1.1 < shape < 1.55 else (1.0,)
    bends = (False, True) if len(uv) >= FEWEST_FOR_LENS else (False,)
    fits = (fit_camera(uv, xy, image_size, Assumptions(height_m, bent, aspect)) for bent in bends for aspect in aspects)
    sound = [
        fit
        for fit in fits
        if fit and fit.misfit_px <= WORST_MISFIT * max(image_size) and np.isfinite(fit.model.to_floor(uv)).all()
    ]
    return sorted(sound, key=lambda fit: fit.cost)


def _check_spread(uv: Floats, xy: Floats, image_size: tuple[int, int]) -> None:
    if len(uv) < FEWEST_POINTS:
        raise InputError("At least four point pairs are needed.")
    outside = np.flatnonzero(~((uv >= -1) & (uv <= np.add(image_size, 1))).all(axis=1))
    if len(outside):
        raise InputError("Point %(number)s lies outside the picture.", number=outside[0] + 1)
    for points, apart in ((uv, 1.0), (xy, 0.01)):
        twins = np.argwhere(np.triu(squareform(pdist(points)) < apart, 1))
        if len(twins):
            first, second = twins[0] + 1
            raise InputError("Points %(first)s and %(second)s are on the same spot.", first=first, second=second)
    if _extents(uv)[0] < 0.02 * max(image_size):
        raise InputError("The points are bunched together. Spread them over the floor that the camera sees.")
    if _in_line(uv, xy):
        raise InputError("The points lie along one line. Add two or more well away from it.")
    if any(_in_line(np.delete(uv, at, axis=0), np.delete(xy, at, axis=0)) for at in range(len(uv))):
        raise InputError("All the points but one lie along one line. Add another well away from it.")


def _extents(points: Floats) -> Floats:
    """Standard deviations along the longer axis and across it."""
    return np.linalg.svd(points - points.mean(axis=0), compute_uv=False) / math.sqrt(len(points))


def _in_line(uv: Floats, xy: Floats) -> bool:
    return any(across <= 0.025 * along for along, across in (_extents(uv), _extents(xy)))


def _why_no_fit(uv: Floats, xy: Floats, image_size: tuple[int, int]) -> InputError:
    if _sound_fits(uv, xy * (-1, 1), image_size, None):
        return InputError(
            "The points on the plan are a mirror image of those in the picture. "
            "Check that left and right are not swapped, and that the camera does not flip its picture."
        )
    _, agrees = cv2.findHomography(xy - xy.mean(axis=0), uv, cv2.RANSAC, WORST_MISFIT * max(image_size))
    if agrees is not None and max(FEWEST_FOR_BLAME, 0.6 * len(uv)) <= agrees.sum() < len(uv):
        return InputError(
            "These points do not match the others: %(numbers)s. "
            "Check that each marks the same spot on the floor in the picture and on the plan.",
            numbers=", ".join(str(at + 1) for at in np.flatnonzero(agrees.ravel() == 0)),
        )
    return InputError(
        "No camera could see the points like this. Check that each pair marks the same spot, on the floor itself. "
        "With more pairs, a wrong one can be named."
    )


def _check_plausible(model: CameraModel) -> None:
    field_deg = math.degrees(2 * math.atan(model.image_size[0] / 2 / model.focal_px[0]))
    height_m = float(model.position[2])
    if not (HEIGHTS_M[0] <= height_m <= HEIGHTS_M[1] and FIELDS_OF_VIEW_DEG[0] <= field_deg <= FIELDS_OF_VIEW_DEG[1]):
        raise InputError(
            "The points imply a camera %(height)s m above the floor with a view %(angle)s° wide, which cannot be. "
            "Check that the plan is in metres, or give the mounting height.",
            height=f"{height_m:.1f}",
            angle=f"{field_deg:.0f}",
        )


def _height_is_open(best: Fit, *others: Fit) -> bool:
    """To a level camera, a squeezed picture looks just like a plain one taken from another height."""
    rivals = [
        fit
        for fit in others
        if fit.assumed.pixel_aspect != best.assumed.pixel_aspect and fit.cost - best.cost < 2 * EXTRA_TERM_COST
    ]
    spreads = [best.height_spread, *(abs(math.log(fit.model.position[2] / best.model.position[2])) for fit in rivals)]
    return best.assumed.height_m is None and max(spreads) > OPEN_HEIGHT_SPREAD


def _assess(fits: list[Fit], uv: Floats, xy: Floats) -> Calibration:
    fit = fits[0]
    model = fit.model
    placed = model.to_floor(uv)
    # Metres on the floor for a step of one pixel across and one down, at each point.
    stretch = np.nan_to_num(np.stack([model.to_floor(uv + step) - placed for step in np.eye(2)], axis=2))
    # A new click errs by its own noise and by the fit's, and the fit's is the leverage.
    variance = np.trace(stretch @ (np.eye(2) + fit.leverage) @ stretch.transpose(0, 2, 1), axis1=1, axis2=2)
    point_errors_m = np.linalg.norm(placed - xy, axis=1)
    # A wrong point far from the rest drags the fit onto itself, so residuals are weighed against leverage.
    freedom = np.linalg.pinv(np.eye(2) - fit.leverage, rcond=1e-3, hermitian=True)
    disagreement = np.einsum("ni,nij,nj->n", fit.residuals_px, freedom, fit.residuals_px)
    return Calibration(
        model=model,
        error_m=max(fit.noise_px * math.sqrt(variance.mean()), math.sqrt(np.mean(point_errors_m**2))),
        point_errors_m=point_errors_m,
        worst=int(disagreement.argmax()) if len(uv) >= FEWEST_FOR_BLAME else None,
        height_is_open=_height_is_open(*fits),
        lens_solved=fit.assumed.bent,
        picture_share=cv2.contourArea(cv2.convexHull(uv.astype(np.float32))) / math.prod(model.image_size),
    )
