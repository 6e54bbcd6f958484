"""What one camera's picture would show."""

from functools import cache, lru_cache

import cv2
import numpy as np

from simulator.bodies import Bodies
from simulator.coats import coat_outfit
from simulator.figures import draw_figure, draw_shadow
from simulator.outfits import ENDS, outfit
from simulator.scenery import Background, Scenery
from simulator.sensor import near_view
from vision.arrays import Floats, Image, Ints
from vision.camera import CameraModel
from vision.video.frames import Size

NEAREST_M = 0.7
LEAST_SHARE = 0.2  # of a figure's pixels, for it to be labelled
LEAST_PIXELS = 20
GRAIN_PX = 1 << 20


class Renderer:
    """The empty scene is drawn once for each size. Threads may share a renderer. ``seed`` chooses the clothes.

    The last ``coats`` of the bodies are drawn as coats on stands.
    """

    def __init__(self, scenery: Scenery, model: CameraModel, seed: int = 0, coats: int = 0) -> None:
        self._scenery, self._model, self._seed, self._coats = scenery, model, seed, coats
        self._view = lru_cache(maxsize=3)(self._look)

    def render(self, bodies: Bodies, size_wh: Size | None = None, time: float = 0.0) -> Image:
        return self._draw(bodies, size_wh, time)[0]

    def labelled(self, bodies: Bodies, size_wh: Size | None = None, time: float = 0.0) -> tuple[Image, Floats]:
        """A picture, and a tight ``xyxy`` box round the visible part of each person who can be made out."""
        picture, figures = self._draw(bodies, size_wh, time)
        owner = np.full(picture.shape[0] * picture.shape[1], -1)
        for number, (pixels, _) in enumerate(figures):
            owner[pixels] = number
        boxes = []
        for number, (pixels, whole) in enumerate(figures):
            rows, columns = np.divmod(pixels[owner[pixels] == number], picture.shape[1])
            if len(rows) >= max(LEAST_PIXELS, LEAST_SHARE * whole):
                boxes.append((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
        return picture, np.array(boxes, float).reshape(-1, 4)

    def _look(self, size_wh: Size) -> tuple[CameraModel, Background]:
        model = self._model.resized(size_wh)
        return model, self._scenery.background(model)

    def _draw(self, bodies: Bodies, size_wh: Size | None, time: float) -> tuple[Image, list[tuple[Ints, int]]]:
        model, background = self._view(size_wh or self._model.image_size)
        picture, depth_m, sun = background.picture.copy(), background.depth_m.copy(), self._scenery.sun
        people = np.flatnonzero(near_view(model, bodies.xy))
        points = bodies[people].placing(ENDS)
        depths_m = points @ model.axes[2] + model.translation[2]
        shown = model.in_view(points).reshape(depths_m.shape).any(axis=1) & (depths_m.min(axis=1) > NEAREST_M)
        order = np.flatnonzero(shown)[np.argsort(-depths_m[shown].mean(axis=1))]  # rims blend with what is behind
        focal_px = float(model.focal_px.mean())
        for at in order:
            on_floor = points[at] - points[at, :, 2:] * (*(sun[:2] / sun[2] * 0.5), 1)
            px_per_m = focal_px / depths_m[at].max()
            draw_shadow(picture, background.floor, model.project(on_floor).reshape(-1, 2, 2), px_per_m)
        figures, light = [], (model.axes @ sun).astype(np.float32)
        for at in order:
            ends = np.column_stack([model.project(points[at]), depths_m[at]]).reshape(-1, 2, 3)
            worn = coat_outfit() if people[at] >= len(bodies.xy) - self._coats else outfit(self._seed, int(people[at]))
            figures.append(draw_figure(picture, depth_m, ends, focal_px, worn, light))
        # A sensor's grain tells a live picture of an empty room from a frozen one.
        start = round(time * 1000) * 7919 % GRAIN_PX
        cv2.add(picture, _grain(picture.size)[start : start + picture.size].reshape(picture.shape), picture)
        return picture, figures


@cache
def _grain(size: int) -> Image:
    return np.random.default_rng(0).integers(0, 4, size + GRAIN_PX, np.uint8)
