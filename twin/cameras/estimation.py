"""A rough calibration from the sizes of people in the picture, for someone who has no plan to match spots on.

Given the camera's tilt and field of view, each standing person's box implies a mounting height. The estimate is the
tilt and field for which those heights agree best. The field shows only faintly, so it stays near the usual one, and
with it the scale along the line of sight.
"""

import numpy as np
from numpy.typing import ArrayLike

from twin.plan.cameras import LensCalibration
from twin.plan.workshop import Plan
from twin.tracking.bodies import RADIUS_M, STANDING, TOP_M
from vision.arrays import Floats
from vision.calibration import HEIGHTS_M
from vision.camera import CameraModel
from vision.errors import InputError

FEWEST_BOXES = 5
SURE_SCORE = 0.4
BORDER_SHARE = 0.01
SIZE_SD = 0.08  # of the logarithm: people differ, and so do their boxes
MOST_WITNESSES = 15  # more boxes than this are mostly the same few people again
TILTS = np.radians(np.arange(0.0, 90.0, 0.5))[:, None, None]
FIELDS = np.radians(np.arange(30.0, 121.0, 5.0))[None, :, None]  # across the picture's longer side
USUAL = ((TILTS - np.radians(30)) / np.radians(25)) ** 2 / 2 + (np.log(FIELDS / np.radians(65)) / 0.3) ** 2 / 2


def may_estimate(plan: Plan, camera: str) -> bool:
    """An estimate puts the view in the middle of the floor, which is harmless only if nothing else is there."""
    others = any(each.model() for each in plan.cameras if each.slug != camera)
    return not (plan.walls or plan.machines or plan.backdrop or others)


def estimate(boxes: ArrayLike, image_size: tuple[int, int], centre_xy: ArrayLike) -> LensCalibration:
    """``boxes`` are rows of x1, y1, x2, y2 and score. The camera looks along +y at people round the centre."""
    rows = _witnesses(np.reshape(boxes, (-1, 5)).astype(float), image_size)
    if len(rows) < FEWEST_BOXES:
        raise InputError("Too few people were seen from head to foot. Try again while someone walks through the view.")
    focal_px = max(image_size) / 2 / np.tan(FIELDS / 2)
    top, foot = (TILTS + np.arctan((rows[:, edge] - image_size[1] / 2) / focal_px) for edge in (1, 3))
    half_m = TOP_M[STANDING] / 2
    heights_m = half_m + (_reach_m(foot) * np.sin(top) + _reach_m(top) * np.sin(foot)) / np.sin(foot - top)
    logs = np.log(heights_m.clip(1e-3))
    middle = np.median(logs, axis=2, keepdims=True)
    misfit = 2 * np.log1p(((logs - middle) / SIZE_SD) ** 2 / 3).mean(axis=2, keepdims=True)
    cost = np.where(middle > np.log(HEIGHTS_M[0]), min(len(rows), MOST_WITNESSES) * misfit + USUAL, np.inf)
    at_tilt, at_field, _ = np.unravel_index(cost.argmin(), cost.shape)

    tilt, height_m = TILTS.ravel()[at_tilt], np.exp(middle[at_tilt, at_field, 0])
    field_deg = np.degrees(2 * np.arctan(image_size[0] / 2 / focal_px.ravel()[at_field]))
    away_m = np.median(height_m / np.tan(foot[at_tilt, at_field].clip(0.01)))
    position = np.array([*np.subtract(centre_xy, (0, away_m)), height_m])
    forward = np.array([0, np.cos(tilt), -np.sin(tilt)])
    model = CameraModel.looking_at(position, position + forward, field_deg, image_size)
    parts = {name: getattr(model, name).tolist() for name in ("matrix", "rotation", "translation")}
    return LensCalibration(**parts, estimated=True)


def _witnesses(rows: Floats, image_size: tuple[int, int]) -> Floats:
    """Sure, whole boxes, and one for each place: a thing mistaken for a person is there in every picture."""
    shares = rows[:, :4] / np.tile(image_size, 2)
    whole = ((shares > BORDER_SHARE) & (shares < 1 - BORDER_SHARE)).all(axis=1) & (rows[:, 3] - rows[:, 1] > 4)
    kept = whole & (rows[:, 4] >= SURE_SCORE)
    witnesses: Floats = rows[kept][np.unique((shares[kept, 2:] * 40).round(), axis=0, return_index=True)[1]]
    return witnesses


def _reach_m(depression: Floats) -> Floats:
    """From the middle of a body to a line of sight that grazes it."""
    reach_m: Floats = np.hypot(RADIUS_M[STANDING] * np.sin(depression), TOP_M[STANDING] / 2 * np.cos(depression))
    return reach_m
