"""Solids drawn through a camera, with the depth of every pixel."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from twin.plan.workshop import Plan
from twin.tracking.obstacles import standing_walls
from vision.arrays import Flags, Floats, Image
from vision.camera import CameraModel

Colour: TypeAlias = tuple[float, float, float] | Floats  # blue, green, red, from 0 to 255
NEAR_M = 0.6  # a camera sees past the wall that it hangs on
FAR_M = 1e4
WIDEST_RAY = 4.0
SUN = np.array([0.35, -0.45, 0.82])


class Solid(NamedTuple):
    """An upright prism."""

    outline: Floats
    bottom_m: float
    top_m: float
    colour: Colour = (0, 0, 0)


def wall_solids(plan: Plan) -> Iterator[Solid]:
    for *ends, height_m, thickness_m in standing_walls(plan.walls, plan.doors):
        start, end = np.reshape(ends, (2, 2))
        across = (end - start)[::-1] * (-1, 1) * (thickness_m / 2 / np.hypot(*(end - start)))
        yield Solid(np.array([start - across, end - across, end + across, start + across]), 0, height_m)


class Canvas:
    """A picture free of distortion that holds all the camera's view; ``through_lens`` bends it into the real one."""

    def __init__(self, model: CameraModel) -> None:
        self.model = model
        self.size_wh, self.matrix = model.image_size, model.matrix.copy()
        self.matrix[:2, 2] -= 0.5  # OpenCV draws a pixel's centre at whole numbers
        self._lens: Floats | None = None
        if model.distortion.any():
            width, height = model.image_size
            rays = model.to_rays(np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1) + 0.5)
            rays = np.nan_to_num(rays).clip(-WIDEST_RAY, WIDEST_RAY)
            low, span = rays.min(axis=0), np.ptp(rays, axis=0)
            self.size_wh = (width * 3 // 2, height * 3 // 2)
            focal = np.subtract(self.size_wh, 1) / span
            self.matrix = np.array([[focal[0], 0, -low[0] * focal[0]], [0, focal[1], -low[1] * focal[1]], [0, 0, 1]])
            self._lens = ((rays - low) * focal).reshape(height, width, 2).astype(np.float32)
        self._to_rays = np.linalg.inv(self.matrix)
        self._across, self._down = (np.arange(side, dtype=np.float32) for side in self.size_wh)
        self.nearness: Floats = np.full(self.size_wh[::-1], 1 / FAR_M, np.float32)  # 1 / depth

    def through_lens(self, picture: Image) -> Image:
        return picture if self._lens is None else cv2.remap(picture, self._lens, None, cv2.INTER_LINEAR)

    def depth_m(self) -> Floats:
        return 1 / np.maximum(self.through_lens(self.nearness), 1 / FAR_M)

    def below_horizon(self) -> Flags:
        a, b, c = (self.model.axes[:, 2] @ self._to_rays).tolist()
        below: Flags = a * self._across + c < -b * self._down[:, None]
        return below

    def draw(self, solids: Sequence[Solid], picture: Image | None = None, sun: Floats = SUN) -> None:
        """Add solids to the depths, and paint them into the picture if there is one."""
        eye = self.model.position
        for outline, bottom_m, top_m, colour in self._in_sight(solids):
            following = np.concatenate([outline[1:], outline[:1]])
            normals = (following - outline)[:, ::-1] * (1, -1)
            normals *= np.sign((normals * (outline - outline[0])).sum()) / np.hypot(*normals.T).clip(1e-9)[:, None]
            faces = [(np.column_stack([outline, np.full(len(outline), top_m)]), np.array([0, 0, 1.0]))]
            for side in np.flatnonzero((normals * (eye[:2] - outline)).sum(axis=1) > 0):
                a, b = outline[side].tolist(), following[side].tolist()
                corners = [(*a, bottom_m), (*b, bottom_m), (*b, top_m), (*a, top_m)]
                faces.append((np.array(corners), np.array([*normals[side], 0])))
            for points, normal in faces:
                self._fill(points, normal, picture, np.multiply(colour, 0.74 + 0.3 * (normal @ sun)))

    def _in_sight(self, solids: Sequence[Solid]) -> list[Solid]:
        """Those whose bounding sphere is not wholly outside one side of the view."""
        if not solids:
            return []
        firsts = np.cumsum([0, *(len(solid.outline) for solid in solids[:-1])])
        corners = np.concatenate([solid.outline for solid in solids])
        low = np.column_stack([np.minimum.reduceat(corners, firsts), [solid.bottom_m for solid in solids]])
        high = np.column_stack([np.maximum.reduceat(corners, firsts), [solid.top_m for solid in solids]])
        width, height = self.size_wh
        sides = np.array([[1, 0, 0], [-1, 0, width], [0, 1, 0], [0, -1, height]]) @ self.matrix @ self.model.axes
        inward_m = ((low + high) / 2 - self.model.position) @ (sides.T / np.linalg.norm(sides, axis=1))
        return list(compress(solids, inward_m.min(axis=1) > -np.linalg.norm(high - low, axis=1) / 2))

    def _fill(self, corners: Floats, normal: Floats, picture: Image | None, colour: Floats) -> None:
        relative = corners - self.model.position
        distance_m = float(relative[0] @ normal)
        if distance_m > -1e-6:
            return
        local: Floats = relative @ self.model.axes.T
        if local[:, 2].min() < NEAR_M and len(local := _beyond_near(local)) < 3:
            return
        pixels = (local / local[:, 2:]) @ self.matrix[:2].T
        left, top = (max(int(edge), 0) for edge in pixels.min(axis=0).tolist())
        right, bottom = (min(int(edge) + 2, side) for edge, side in zip(pixels.max(axis=0), self.size_wh, strict=True))
        if left >= right or top >= bottom:
            return
        mask = np.zeros((bottom - top, right - left), np.uint8)
        cv2.fillPoly(mask, [((pixels - (left, top)) * 16).astype(np.int32)], 1, shift=4)
        a, b, c = (self.model.axes @ normal @ self._to_rays / distance_m).tolist()
        nearness = (a * self._across[left:right] + c) + b * self._down[top:bottom, None]
        # Rim pixels of a face seen edge-on lie off its plane, far nearer than any corner.
        np.minimum(nearness, 1 / float(local[:, 2].min()), out=nearness)
        known = self.nearness[top:bottom, left:right]
        mask &= nearness > known
        np.copyto(known, nearness, where=mask.view(bool))
        if picture is not None:
            patch = picture[top:bottom, left:right]
            cv2.add(np.zeros_like(patch), np.array([*colour, 0.0]), patch, mask)


def _beyond_near(corners: Floats) -> Floats:
    kept = []
    for before, corner in zip(np.roll(corners, 1, axis=0), corners, strict=True):
        if (before[2] < NEAR_M) != (corner[2] < NEAR_M):
            kept.append(before + (corner - before) * (NEAR_M - before[2]) / (corner[2] - before[2]))
        if corner[2] >= NEAR_M:
            kept.append(corner)
    return np.array(kept)
