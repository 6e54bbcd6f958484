"""The boxes that a detector would report from one camera, worked out from the bodies with no picture drawn."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from simulator.bodies import ANKLE, HAND, HEAD, KNEE, PELVIS, POSES, SHOULDER, Bodies
from simulator.raster import Canvas, Solid, wall_solids
from twin.plan.workshop import Plan
from vision.arrays import Flags, Floats, Ints
from vision.camera import CameraModel

# A body is a ball at each of these joints: its radius, and its share in how recognisable the person is.
JOINTS = (HEAD, PELVIS, ANKLE, ANKLE + 1, SHOULDER, SHOULDER + 1, HAND, HAND + 1, KNEE, KNEE + 1)
RADII_M = np.array([0.12, 0.15, 0.08, 0.08, 0.08, 0.08, 0.05, 0.05, 0.07, 0.07])
SHARES = np.array([0.22, 0.14, 0.04, 0.04, 0.17, 0.17, 0.05, 0.05, 0.06, 0.06])
SHAPES = POSES[:, JOINTS]
TRUNK_M = 0.2  # the radius with which one person hides another
LEAST_SHARE = 0.35
SMALLEST_PX = 10
COAT_JITTER = 0.15  # of a person's
DEPTH_MAP_PX = 480


@dataclass(frozen=True)
class Flaws:
    """How a detector and its network fall short."""

    missed: float = 0.05  # the share of visible people who get no box, afresh in each frame
    noise: float = 0.03  # the deviation of a box's edges, as a share of its size
    false_boxes: float = 0.01  # for each frame
    late_s: float = 0.0  # each observation arrives up to this late


PERFECT = Flaws(0, 0, 0)


@dataclass(frozen=True)
class Sightings:
    """A row for each person in sight at each moment, in order of moment."""

    moment: Ints
    person: Ints
    xyxy: Floats  # round what is visible
    share: Floats  # of the person that is visible


class Sensor:
    def __init__(self, plan: Plan, model: CameraModel, coats: int = 0) -> None:
        """The last ``coats`` of the bodies never stir, and so get steadier boxes."""
        self.model, self._coats = model, coats
        self._size = np.array(model.image_size)
        self._to_map = min(1, DEPTH_MAP_PX / self._size.max())
        width, height = np.ceil(self._size * self._to_map).astype(int).tolist()
        canvas = Canvas(model.resized((width, height)))
        canvas.draw([*wall_solids(plan), *(Solid(np.array(m.polygon), 0, m.height_m) for m in plan.machines)])
        self._depth_m = canvas.depth_m()

    def boxes(self, bodies: Bodies, flaws: Flaws = PERFECT, seed: int = 0) -> list[list[float]]:
        """``[x1, y1, x2, y2, score]`` for the people of one moment."""
        return self.detect(bodies[None], flaws, np.random.default_rng(seed))[0]

    def detect(self, bodies: Bodies, flaws: Flaws, rng: np.random.Generator) -> list[list[list[float]]]:
        """The boxes for each of several moments."""
        seen, moments = self.sight(bodies), len(bodies.xy)
        kept = rng.random(len(seen.share)) >= flaws.missed
        xyxy, scores = seen.xyxy[kept], 0.3 + 0.45 * seen.share[kept] + rng.normal(0, 0.05, kept.sum())
        jitter = np.where(seen.person[kept] < bodies.pose.shape[1] - self._coats, 1, COAT_JITTER)[:, None]
        xyxy = xyxy + jitter * rng.normal(0, flaws.noise, xyxy.shape) * np.tile(xyxy[:, 2:] - xyxy[:, :2], 2)
        false = np.repeat(np.arange(moments), rng.poisson(flaws.false_boxes, moments))
        middle, half = rng.random((len(false), 2)) * self._size, rng.uniform(0.015, 0.045, (len(false), 2))
        xyxy = np.vstack([xyxy, np.hstack([middle - half * self._size[0], middle + half * self._size[0]])])
        xyxy = np.sort(xyxy.reshape(-1, 2, 2).clip(0, self._size), axis=1).reshape(-1, 4)
        scores = np.concatenate([scores, rng.uniform(0.1, 0.55, len(false))]).clip(0.1, 0.95)
        moment = np.concatenate([seen.moment[kept], false])
        order = np.argsort(moment, kind="stable")
        rows = np.column_stack([xyxy.round(1), scores.round(2)])[order].tolist()
        return [rows[a:b] for a, b in pairwise(np.searchsorted(moment[order], np.arange(moments + 1)).tolist())]

    def sight(self, bodies: Bodies) -> Sightings:
        """Who can be made out at each moment, past walls, machines and each other."""
        model = self.model
        moment, person = np.nonzero(near_view(model, bodies.xy))
        points = bodies[moment, person].placing(SHAPES).transpose(1, 0, 2).reshape(-1, 3)
        shape = (len(JOINTS), len(moment))
        u, v = model.project(points).T.reshape(2, *shape)
        depth_m = (points @ model.axes[2] + model.translation[2]).reshape(shape).clip(0.1)
        inside = model.in_view(points).reshape(shape)
        rows, columns = self._depth_m.shape
        solid_m = self._depth_m[
            (v * self._to_map).clip(0, rows - 1).astype(int), (u * self._to_map).clip(0, columns - 1).astype(int)
        ]
        px_per_m = model.focal_px.mean() / depth_m
        visible = (depth_m < solid_m + 0.15) & ~_behind_others(moment, u, v, depth_m, px_per_m, inside)
        share = SHARES @ (visible & inside)
        radius = RADII_M[:, None] * px_per_m
        low = [np.where(visible, axis - radius, np.inf).min(axis=0) for axis in (u, v)]
        high = [np.where(visible, axis + radius, -np.inf).max(axis=0) for axis in (u, v)]
        xyxy = np.column_stack([*low, *high]).clip(0, np.tile(self._size, 2))
        found = (share >= LEAST_SHARE) & ((xyxy[:, 2:] - xyxy[:, :2]).max(axis=1) >= SMALLEST_PX)
        return Sightings(moment[found], person[found], xyxy[found], share[found])


def near_view(model: CameraModel, xy: Floats) -> Flags:
    """Whether the head or the feet of someone at each spot might be in the picture."""
    flat = xy.reshape(-1, 2) @ model.axes[:, :2].T + model.translation + 0.9 * model.axes[:, 2]
    width, height = model.image_size
    rim = model.to_rays([(x * width / 2, y * height / 2) for x in range(3) for y in range(3)])
    across, down = np.abs(np.nan_to_num(rim, nan=3)).max(axis=0)
    near: Flags = (np.abs(flat[:, 0]) < across * (flat[:, 2] + 1) + 1) & (
        np.abs(flat[:, 1]) < down * (flat[:, 2] + 1) + 1
    )
    return (near & (flat[:, 2] > 0.5)).reshape(xy.shape[:-1])


def _behind_others(moment: Ints, u: Floats, v: Floats, depth_m: Floats, px_per_m: Floats, inside: Flags) -> Flags:
    """Joints × people: whether a nearer person's trunk, from head to feet, covers the joint."""
    hidden = np.zeros(u.shape, bool)
    rows = np.flatnonzero(inside.any(axis=0))
    margin = TRUNK_M * px_per_m[0]
    left, right = ((edge + moment * 1e6)[rows] for edge in (u[:4].min(axis=0) - margin, u[:4].max(axis=0) + margin))
    order = np.argsort(left)
    counts = np.maximum(np.searchsorted(left[order], right[order]) - np.arange(len(order)) - 1, 0)
    first = np.repeat(np.arange(len(order)), counts)
    second = first + 1 + np.arange(len(first)) - np.repeat(counts.cumsum() - counts, counts)
    a, b = rows[order[first]], rows[order[second]]
    top, bottom = v[:4].min(axis=0) - margin, v[:4].max(axis=0) + margin
    overlap = (top[a] < bottom[b]) & (top[b] < bottom[a])
    front, back = np.concatenate([a[overlap], b[overlap]]), np.concatenate([b[overlap], a[overlap]])
    run_u, run_v, run_m = ((axis[2, front] + axis[3, front]) / 2 - axis[0, front] for axis in (u, v, depth_m))
    off_u, off_v = u[:, back] - u[0, front], v[:, back] - v[0, front]
    along = ((off_u * run_u + off_v * run_v) / (run_u**2 + run_v**2 + 1e-9)).clip(0, 1)
    covered = (off_u - along * run_u) ** 2 + (off_v - along * run_v) ** 2 < (TRUNK_M * px_per_m[1, front]) ** 2
    joint, pair = np.nonzero(covered & (depth_m[0, front] + along * run_m < depth_m[:, back]))
    hidden[joint, back[pair]] = True
    return hidden
