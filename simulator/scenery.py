"""How a plan looks with nobody in it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from simulator.fittings import YELLOW, loose_thing, machine_solids
from simulator.raster import FAR_M, SUN, Canvas, wall_solids
from twin.plan.workshop import Plan
from vision.arrays import Floats, Image, Ints
from vision.camera import CameraModel
from vision.images import resize

TEXTURE_PX = 2000  # along the floor's longer side
FINEST_PX_PER_M = 48
CONCRETE, OUTSIDE = (158, 160, 158), (84, 86, 84)
EPOXIES = np.array([(128, 150, 122), (165, 150, 132), (140, 152, 165), (135, 135, 135)])
SLAB_M = 4.0


@dataclass(frozen=True)
class Background:
    picture: Image
    depth_m: Floats
    floor: Image  # 255 where the floor shows, and so where shadows fall


class Scenery:
    """Seed 0 is the demo's look; others vary the colours and the light. ``litter`` is where loose things stand."""

    def __init__(self, plan: Plan, seed: int = 0, litter: ArrayLike = ()) -> None:
        rng = np.random.default_rng([seed, 3])
        sun = np.array([*rng.uniform(-0.7, 0.7, 2), 0.85]) if seed else SUN
        self.sun: Floats = sun / np.linalg.norm(sun)
        wall = rng.uniform(150, 225) + rng.normal(0, 8, 3) if seed else np.array([208, 212, 214])
        self._solids = []
        for solid in wall_solids(plan):
            skirting_m = min(1.1, solid.top_m - 0.05)
            self._solids += [
                solid._replace(top_m=skirting_m, colour=wall * (0.75, 0.66, 0.56)),
                solid._replace(bottom_m=skirting_m, colour=wall if solid.top_m > 1.8 else YELLOW),
            ]
        self._solids += [solid for machine in plan.machines for solid in machine_solids(machine, rng)]
        self._solids += [solid for xy in np.reshape(litter, (-1, 2)) for solid in loose_thing(xy, rng)]
        corners = np.array(plan.floor)
        self._origin, size_m = corners.min(axis=0) - 1, np.ptp(corners, axis=0) + 2
        self._px_per_m = min(FINEST_PX_PER_M, TEXTURE_PX / size_m.max())
        width, height = np.ceil(size_m * self._px_per_m).astype(int).tolist()
        tone = rng.uniform(0.5, 1.25) * rng.normal(1, 0.07, 3) if seed else np.ones(3)
        self._texture = self._weathered(self._painted(plan, (width, height), tone, rng), rng)

    def background(self, model: CameraModel) -> Background:
        width, height = model.image_size
        fine = 2 if width <= 1280 else 1  # drawn double, against jagged edges
        canvas = Canvas(model.resized((width * fine, height * fine)))
        to_world = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1]], float)
        to_world[:2] = np.column_stack([np.eye(2) / self._px_per_m, self._origin])
        warp = canvas.matrix @ np.column_stack([model.axes, model.translation]) @ to_world
        picture = cv2.warpPerspective(self._texture, warp, canvas.size_wh, borderValue=OUTSIDE)
        picture[~canvas.below_horizon()] = OUTSIDE
        canvas.draw(self._solids, picture, self.sun)
        depth_m = canvas.depth_m()[::fine, ::fine].copy()
        picture = cv2.GaussianBlur(canvas.through_lens(picture), (3, 3), 0.6)
        return Background(resize(picture, (width, height)), depth_m, (depth_m > FAR_M / 2).astype(np.uint8) * 255)

    def _px(self, xy: ArrayLike) -> Ints:
        pixels: Ints = np.rint((np.asarray(xy) - self._origin) * self._px_per_m).astype(np.int32)
        return pixels

    def _painted(self, plan: Plan, size_wh: tuple[int, int], tone: Floats, rng: np.random.Generator) -> Image:
        texture = np.empty((*size_wh[::-1], 3), np.uint8)
        cv2.rectangle(texture, (0, 0), size_wh, OUTSIDE, cv2.FILLED)
        cv2.fillPoly(texture, [self._px(plan.floor)], (CONCRETE * tone).tolist())
        if (slab_px := round(SLAB_M * self._px_per_m)) > 20:
            texture[::slab_px] -= texture[::slab_px] // 6
            texture[:, ::slab_px] -= texture[:, ::slab_px] // 6
        stripe_px = max(1, round(0.08 * self._px_per_m))
        for zone in plan.zones:
            outline = [self._px(zone.polygon)]
            cv2.fillPoly(texture, outline, (EPOXIES[rng.integers(len(EPOXIES))] * tone).tolist())
            cv2.polylines(texture, outline, True, (50, 60, 200) if zone.no_entry else YELLOW, stripe_px, cv2.LINE_AA)
        return texture

    def _weathered(self, texture: Image, rng: np.random.Generator) -> Image:
        """Stains, tyre marks, grain, and the soft shadows of all that stands on the floor."""
        height, width = texture.shape[:2]
        shade = np.full((height // 4 + 1, width // 4 + 1), 128, np.uint8)
        for _ in range(shade.size // 2500):
            centre, radii = rng.integers(0, shade.shape[::-1]).tolist(), rng.integers(1, 5, 2)
            grey = int(rng.integers(100, 126))
            cv2.ellipse(shade, centre, radii.tolist(), rng.uniform(0, 180), 0, 360, grey, cv2.FILLED)
            cv2.ellipse(shade, centre, (radii * 18).tolist(), rng.uniform(0, 360), 0, 50, 116)
        slant = -self.sun[:2] / self.sun[2] * 0.5
        for solid in self._solids:
            swept = np.concatenate([solid.outline + slant * level for level in (solid.bottom_m, solid.top_m)])
            cv2.fillConvexPoly(shade, cv2.convexHull(self._px(swept) // 4), 86)
        light = cv2.GaussianBlur(shade, (0, 0), 1.1).astype(np.float32)
        for cell_px, depth in ((50, 5.0), (10, 2.2), (2, 1.5)):
            blotches = rng.normal(0, depth, np.floor_divide(shade.shape, cell_px) + 2).astype(np.float32)
            light += cv2.resize(blotches, shade.shape[::-1], interpolation=cv2.INTER_CUBIC)
        lit = cv2.resize(light.clip(0, 250).astype(np.uint8), (width, height)) + rng.integers(
            0, 5, (height, width), np.uint8
        )
        return cv2.multiply(texture, cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR), scale=1 / 130)
