"""A calibrated camera: between the world (metres, z up) and its picture (pixels)."""

import math
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.arrays import Flags, Floats
from vision.errors import InputError

NEAREST_M = 1e-3
WIDEST_RAD = math.radians(86)  # off the optical axis
LENS_TERMS = 12  # OpenCV's k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4


class CameraModel:
    """OpenCV's pinhole model. ``rotation`` (Rodrigues) and ``translation`` take the world to the camera.

    A ray is the ``(x/z, y/z)`` of a point in the camera's frame: its place in a picture free of distortion.
    """

    def __init__(
        self,
        matrix: ArrayLike,
        distortion: ArrayLike,
        rotation: ArrayLike,
        translation: ArrayLike,
        image_size: tuple[int, int],
    ) -> None:
        self.matrix: Floats = np.array(matrix, float).reshape(3, 3)
        self.distortion: Floats = np.array(distortion, float).ravel()
        self.rotation: Floats = np.array(rotation, float).reshape(3)
        self.translation: Floats = np.array(translation, float).reshape(3)
        self.image_size = (int(image_size[0]), int(image_size[1]))
        if self.distortion[LENS_TERMS:].any():
            raise InputError("A lens model with a tilted sensor (more than 12 distortion terms) is not supported.")
        self.axes: Floats = np.asarray(cv2.Rodrigues(self.rotation)[0], float)  # rows: right, down, forward
        self.position: Floats = -self.axes.T @ self.translation
        self.focal_px: Floats = self.matrix.diagonal()[:2]
        self._centre_px = self.matrix[:2, 2]
        self._terms: list[float] = (self.distortion.tolist() + [0.0] * LENS_TERMS)[:LENS_TERMS]
        self._radial = any(self._terms[at] for at in (0, 1, 4, 5, 6, 7))
        self._decentred = any(self._terms[at] for at in (2, 3, 8, 9, 10, 11))
        self._radii, self._bent_radii = self._lens_curve()

    @classmethod
    def looking_at(
        cls, position_xyz: ArrayLike, target_xyz: ArrayLike, fov_deg: float, image_size: tuple[int, int]
    ) -> Self:
        """A level, undistorted camera; ``fov_deg`` is across the picture's width. Straight down, +y is up."""
        position = np.array(position_xyz, float)
        forward = np.array(target_xyz, float) - position
        forward /= np.linalg.norm(forward)
        right = np.cross(forward, (0, 0, 1) if np.hypot(*forward[:2]) > 1e-9 else (0, 1, 0))
        right /= np.linalg.norm(right)
        axes = np.array([right, np.cross(forward, right), forward])
        width, height = image_size
        focal_px = width / 2 / math.tan(math.radians(fov_deg) / 2)
        matrix = np.array([[focal_px, 0, width / 2], [0, focal_px, height / 2], [0, 0, 1]])
        return cls(matrix, np.zeros(5), cv2.Rodrigues(axes)[0], -axes @ position, image_size)

    def resized(self, image_size: tuple[int, int]) -> Self:
        """The same view, scaled to another resolution."""
        scale = np.array([*np.divide(image_size, self.image_size), 1])[:, None]
        return type(self)(self.matrix * scale, self.distortion, self.rotation, self.translation, image_size)

    def project(self, xyz: ArrayLike) -> Floats:
        """Pixels of world points. They mean nothing for points behind the camera: ask ``in_view``."""
        return self.to_pixels(self._rays_to(xyz)[0])

    def in_view(self, xyz: ArrayLike) -> Flags:
        """Whether each world point is inside the picture, and not merely folded into it by the lens model."""
        rays, depth_m = self._rays_to(xyz)
        u, v = self.to_pixels(rays).T
        ahead = (depth_m > NEAREST_M) & (rays[:, 0] ** 2 + rays[:, 1] ** 2 <= self._radii[-1] ** 2)
        seen: Flags = ahead & (u >= 0) & (u <= self.image_size[0]) & (v >= 0) & (v <= self.image_size[1])
        return seen

    def to_floor(self, uv: ArrayLike, height_m: float | Floats = 0.0) -> Floats:
        """Where each pixel's line of sight meets the level at ``height_m``; NaN where it never does."""
        sight = self.directions(self.to_rays(uv))
        with np.errstate(divide="ignore", invalid="ignore"):
            reach = (height_m - self.position[2]) / sight[:, 2]
        reach[~(reach > 0) | np.isinf(reach)] = np.nan
        xy: Floats = self.position[:2] + sight[:, :2] * reach[:, None]
        return xy

    def directions(self, rays: Floats) -> Floats:
        """Each ray's direction in the world, one metre deep."""
        sight: Floats = rays @ self.axes[:2] + self.axes[2]
        return sight

    def to_pixels(self, rays: Floats) -> Floats:
        bent = rays * self._gain(rays[:, 0] ** 2 + rays[:, 1] ** 2)[:, None] if self._radial else rays
        return (bent + self._shift(rays) if self._decentred else bent) * self.focal_px + self._centre_px

    def to_rays(self, uv: ArrayLike) -> Floats:
        """Undistort pixels; NaN for those that the lens model cannot produce."""
        bent = (np.asarray(uv, float).reshape(-1, 2) - self._centre_px) / self.focal_px
        rays = self._straightened(bent)
        for _ in range(4 if self._decentred else 0):
            rays = self._straightened(bent - self._shift(rays))
        return rays

    def _rays_to(self, xyz: ArrayLike) -> tuple[Floats, Floats]:
        local = np.asarray(xyz, float).reshape(-1, 3) @ self.axes.T + self.translation
        return local[:, :2] / np.maximum(local[:, 2:], NEAREST_M), local[:, 2]

    def _gain(self, r2: Floats) -> Floats:
        k1, k2, _, _, k3, k4, k5, k6 = self._terms[:8]
        gain = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        return gain / (1 + r2 * (k4 + r2 * (k5 + r2 * k6))) if k4 or k5 or k6 else gain

    def _shift(self, rays: Floats) -> Floats:
        _, _, p1, p2, _, _, _, _, s1, s2, s3, s4 = self._terms
        x, y = rays.T
        r2 = x * x + y * y
        return np.column_stack(
            [
                2 * p1 * x * y + p2 * (r2 + 2 * x * x) + r2 * (s1 + s2 * r2),
                2 * p2 * x * y + p1 * (r2 + 2 * y * y) + r2 * (s3 + s4 * r2),
            ]
        )

    def _lens_curve(self) -> tuple[Floats, Floats]:
        """Distorted against true radius, as far as the lens polynomial rises; past that it folds back.

        A table inverts it exactly where OpenCV's fixed-point iteration diverges: at the edges of wide lenses.
        """
        radii = np.tan(np.linspace(0, WIDEST_RAD, 2048))
        bent = radii * self._gain(radii**2)
        falling = np.flatnonzero(np.diff(bent) <= 0)
        end = falling[0] + 1 if len(falling) else len(radii)
        return radii[:end], bent[:end]

    def _straightened(self, bent: Floats) -> Floats:
        if not self._radial:
            return bent
        radius = np.maximum(np.hypot(bent[:, 0], bent[:, 1]), 1e-12)
        rays: Floats = bent * (np.interp(radius, self._bent_radii, self._radii, right=np.nan) / radius)[:, None]
        return rays
