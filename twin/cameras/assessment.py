"""How good a set of calibration points is, and what would make it better."""

import math

import numpy as np
from django.utils.translation import gettext as _
from pydantic import BaseModel

from twin.plan.cameras import PointsCalibration, solve_points
from vision.calibration import FEWEST_FOR_LENS, Calibration

GOOD_ERROR_M = 0.25  # about half a person's width
SMALL_SHARE = 0.15  # of the picture


class Assessment(BaseModel):
    error_cm: float
    good: bool
    height_m: float
    height_is_open: bool
    field_of_view_deg: float
    lens_solved: bool
    worst: int | None  # an index into the points
    point_errors_cm: list[float]
    advice: list[str]


def assess(points: PointsCalibration, image_size: tuple[int, int]) -> Assessment:
    """Raises an InputError that says why, where the points fix no camera."""
    found = solve_points(points, image_size)
    left, right = found.model.to_rays([(0, image_size[1] / 2), (image_size[0], image_size[1] / 2)])[:, 0]
    return Assessment(
        error_cm=round(100 * found.error_m, 1),
        good=found.error_m <= GOOD_ERROR_M,
        height_m=round(found.height_m, 2),
        height_is_open=found.height_is_open,
        field_of_view_deg=round(math.degrees(np.ptp(np.arctan(np.nan_to_num([left, right], nan=0.0))))),
        lens_solved=found.lens_solved,
        worst=found.worst,
        point_errors_cm=(100 * found.point_errors_m).round(1).tolist(),
        advice=_advice(found, len(points.points)),
    )


def _advice(found: Calibration, count: int) -> list[str]:
    advice = []
    if found.height_is_open:
        advice.append(
            _(
                "The points cannot tell how high this camera hangs, as when it looks straight down. "
                "Enter its mounting height: people are placed better with it."
            )
        )
    if found.error_m > GOOD_ERROR_M and found.worst is not None:
        advice.append(
            _("Zoom in and check point %(number)s, in the picture and on the plan.") % {"number": found.worst + 1}
        )
    if found.picture_share < SMALL_SHARE:
        advice.append(_("The points span a small part of the picture. Add some near the edges of the floor in view."))
    if count < FEWEST_FOR_LENS:
        advice.append(
            _("With so few points a mistake can go unnoticed and the lens is not corrected. Ten is a good number.")
        )
    return advice
