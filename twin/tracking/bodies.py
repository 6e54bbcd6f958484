"""Where the person in a box stands.

A body is an upright ellipsoid, and each edge of a box is a plane through the camera that touches it. That makes four
equations which are linear in the place on the floor, whichever way the camera looks. Least squares gives the place,
its uncertainty, and how well a person of each posture fits.
"""

from dataclasses import dataclass

import numpy as np

from twin.tracking.overlaps import overlapping, share_inside
from twin.tracking.rig import Boxes, Rig
from twin.tracking.tables import Table, maxima
from vision.arrays import Floats, Ints

STANDING, LEGS_HIDDEN, CROUCHING, LYING = range(4)
# Metres, each with its deviation: the top of what shows, its lower end, and the radius.
TOP_M, TOP_SD, LOW_M, LOW_SD, RADIUS_M, RADIUS_SD = np.array(
    [
        (1.74, 0.11, 0.0, 0.02, 0.30, 0.08),
        (1.74, 0.11, 0.7, 0.35, 0.28, 0.08),
        (1.12, 0.24, 0.0, 0.03, 0.38, 0.13),
        (0.35, 0.10, 0.0, 0.03, 0.60, 0.22),
    ]
).T
PRIOR = np.log([1.0, 0.03, 0.06, 0.03])
BEHIND_SOMETHING = np.log(0.7)  # the prior of hidden legs where a machine or another person is in front of them
EDGE_SD_M = 0.05
EDGE_SD_PX = 1.0
CUT_SHARE = 0.3  # of a body, that the picture's border typically takes
SMALLEST_M = 0.4  # a box whose longer side is less than this holds no one, even curled up
IMPOSSIBLE = 40.0  # a misfit, as χ² with two degrees of freedom
WHOLE_DOUBLE = 0.65  # a box of full height inside another is more often someone else than a torso's is
SHIN_M = 0.3
INWARD = np.array([1.0, 1.0, -1.0, -1.0])[:, None]


@dataclass
class Sightings(Table):
    """Boxes placed on the floor. Columns from ``xy`` on have an entry for each posture."""

    camera: Ints
    rays: Floats
    score: Floats
    likeness: Floats  # to a person, by size and shape, from 0 to 1
    doubled: Floats  # towards 1 where the box lies inside a surer one, as a detector's second box on one person does
    xy: Floats
    spread: Floats  # ellipses
    log_odds: Floats  # against the likeliest posture


def locate(boxes: Boxes, rig: Rig) -> Sightings:
    """Place every box that could hold a person."""
    xy, spread, misfit, log_odds = _fit(boxes, rig)
    i, j = overlapping(boxes.camera, boxes.rays, boxes.camera, boxes.rays)
    own, other = boxes.rays[i], boxes.rays[j]
    inside = share_inside(own, other) * (i != j)

    log_odds += PRIOR
    short = np.flatnonzero(log_odds[:, LEGS_HIDDEN] + BEHIND_SOMETHING - PRIOR[LEGS_HIDDEN] > log_odds[:, STANDING] - 1)
    behind = maxima(i, inside * (other[:, 3] > own[:, 3]), len(boxes))[short] > 0.1
    if rig.obstructed:
        apart_m = np.hypot(*(xy[short, LEGS_HIDDEN] - xy[short, log_odds[short].argmax(axis=1)]).T)
        ask = ~behind & (apart_m > 0.2)
        behind[ask] = ~rig.sees(boxes.camera[short[ask]], xy[short[ask], LEGS_HIDDEN], SHIN_M)
    log_odds[short[behind], LEGS_HIDDEN] += BEHIND_SOMETHING - PRIOR[LEGS_HIDDEN]

    rank, part = boxes.score + 1e-6 * boxes.size_px, log_odds.argmax(axis=1) != STANDING
    whole = (rank[j] > rank[i]) | (part[i] & ~part[j] & (rank[j] > rank[i] / 3))
    doubled = np.clip((maxima(i, inside * whole, len(boxes)) - 0.4) / 0.3, 0, 1)
    doubled *= np.where(part, 1, WHOLE_DOUBLE)

    best = misfit.min(axis=1)
    likeness = np.minimum(1.5 - best / (IMPOSSIBLE / 3), 1).clip(0.1)
    log_odds -= log_odds.max(axis=1, keepdims=True)
    return Sightings(boxes.camera, boxes.rays, boxes.score, likeness, doubled, xy, spread, log_odds)[best < IMPOSSIBLE]


def _fit(boxes: Boxes, rig: Rig) -> tuple[Floats, Floats, Floats, Floats]:
    """Place, ellipse, misfit and log likelihood, by box and posture. Arrays in here are posture × edge × box."""
    axes, eye = rig.axes[boxes.camera].transpose(2, 1, 0), rig.position[boxes.camera].T
    rays, cut = boxes.rays.T.copy(), boxes.cut.T
    nx, ny, nz = np.ascontiguousarray((axes[:, [0, 1, 0, 1]] - rays * axes[:, 2:]) * (INWARD / np.sqrt(1 + rays**2)))
    half_m, middle_m = ((TOP_M - LOW_M) / 2)[:, None, None], ((TOP_M + LOW_M) / 2)[:, None, None]
    upright, radius_m = nz * nz, RADIUS_M[:, None, None]
    sideways, lengthways = radius_m * (1 - upright), half_m * upright
    extent_m = np.sqrt(radius_m * sideways + half_m * lengthways)
    lengthways /= extent_m
    variance = (
        (EDGE_SD_M**2 + (EDGE_SD_PX * TOP_M[STANDING] / np.maximum(boxes.size_px, 1)) ** 2)
        + (sideways / extent_m * RADIUS_SD[:, None, None]) ** 2
        + ((lengthways - nz) * (TOP_SD / 2)[:, None, None]) ** 2
        + ((lengthways + nz) * (LOW_SD / 2)[:, None, None]) ** 2
    )
    lost_m = extent_m * (2 * CUT_SHARE * cut)
    weight = 1 / (variance + lost_m**2)
    target = extent_m - lost_m - nz * (middle_m - eye[2])

    xx, xy, yy = np.einsum("ken,sen->skn", weight, np.stack([nx * nx, nx * ny, ny * ny]))
    pull_x, pull_y = np.einsum("ken,sen->skn", weight * target, np.stack([nx, ny]))
    xx, yy = xx + 1e-6, yy + 1e-6
    determinant = xx * yy - xy * xy
    x, y = (yy * pull_x - xy * pull_y) / determinant, (xx * pull_y - xy * pull_x) / determinant
    misfit = (weight * (nx * x[:, None] + ny * y[:, None] - target) ** 2).sum(axis=1)

    depth_m = axes[0, 2] * x + axes[1, 2] * y + axes[2, 2] * (middle_m[:, 0] - eye[2])
    size_m = depth_m * np.maximum(rays[2] - rays[0], rays[3] - rays[1])
    misfit[size_m < np.where(cut.any(axis=0), 0, SMALLEST_M)] = 1e9
    log_likelihood = 0.5 * np.log(weight.prod(axis=1) / determinant) - 5 * np.log1p(misfit / 8)
    log_likelihood += 4 * np.log(np.maximum(depth_m, 0.1))  # from four edges in metres to four in the picture
    place = np.stack([(x + eye[0]).T, (y + eye[1]).T], axis=-1)
    spread = np.stack([(yy / determinant).T, (-xy / determinant).T, (xx / determinant).T], axis=-1)
    return place, spread, misfit.T, log_likelihood.T
