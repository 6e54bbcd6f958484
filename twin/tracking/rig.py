"""A workshop's calibrated cameras as arrays, and their boxes free of lens distortion."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from twin.tracking.frames import Frame
from twin.tracking.tables import Table
from vision.arrays import Flags, Floats, Ints
from vision.camera import CameraModel

LOWEST_SCORE = 0.15
BORDER = 0.005  # of the picture's side: a box's edge this near the border may be the border's doing
EDGE_MIDDLES = np.array(  # corners to the middles of the left, top, right and bottom edges
    [[2, 0, 1, 0, 0, 0, 1, 0], [0, 1, 0, 2, 0, 1, 0, 0], [0, 0, 1, 0, 2, 0, 1, 0], [0, 1, 0, 0, 0, 1, 0, 2]]
) / 2  # fmt: skip


@dataclass
class Boxes(Table):
    camera: Ints
    rays: Floats  # left, top, right and bottom, free of lens distortion
    cut: Flags  # for each edge, whether the picture ends there
    size_px: Floats  # the longer side
    score: Floats


class Rig:
    """Cameras go by their number here."""

    def __init__(self, plan: Plan, coverage: Coverage) -> None:
        models = {camera.slug: model for camera in plan.cameras if (model := camera.model())}
        self.slugs, self.models = list(models), list(models.values())
        self.numbers = {slug: number for number, slug in enumerate(self.slugs)}
        self.axes: Floats = np.array([model.axes for model in self.models]).reshape(-1, 3, 3)
        self.position: Floats = np.array([model.position for model in self.models]).reshape(-1, 3)
        self.field: Floats = np.array([_field(model) for model in self.models]).reshape(-1, 4)
        self.obstructed = bool(plan.walls or plan.machines)
        self._coverage = coverage

    def __len__(self) -> int:
        return len(self.slugs)

    def model(self, slug: str) -> CameraModel | None:
        return self.models[self.numbers[slug]] if slug in self.numbers else None

    def sees(self, cameras: Ints, xy: Floats, height_m: float) -> Flags:
        """Whether each camera sees this height above its spot, past the walls and machines."""
        seen = np.zeros(len(cameras), bool)
        for camera in set(cameras.tolist()):
            own = cameras == camera
            seen[own] = self._coverage.sees(self.slugs[camera], xy[own], height_m)
        return seen

    def rays(self, camera: int, shares: Sequence[float]) -> Floats:
        """One box, given in shares of the picture."""
        model = self.models[camera]
        return model.to_rays(np.multiply(shares, model.image_size * 2) @ EDGE_MIDDLES).ravel()[[0, 3, 4, 7]]

    def boxes(self, frames: Sequence[Frame]) -> Boxes:
        counts = [len(frame.observation.boxes) for frame in frames]
        values = chain.from_iterable(chain.from_iterable(frame.observation.boxes for frame in frames))
        rows = np.fromiter(values, float, 5 * sum(counts)).reshape(-1, 5)
        models = [self.models[frame.camera] for frame in frames]
        sizes = [
            (frame.observation.image_size or model.image_size) * 2 + model.image_size * 2
            for frame, model in zip(frames, models, strict=True)
        ]
        sent, calibrated = np.hsplit(np.repeat(sizes, counts, axis=0), 2)
        shares = rows[:, :4] / sent
        middles = (shares * calibrated) @ EDGE_MIDDLES
        ends = np.cumsum(counts).tolist()
        undistorted = [
            model.to_rays(middles[end - n : end]) for model, n, end in zip(models, counts, ends, strict=True)
        ]
        rays = np.concatenate(undistorted).reshape(-1, 8)[:, [0, 3, 4, 7]]
        size_px = np.maximum(rows[:, 2] - rows[:, 0], rows[:, 3] - rows[:, 1])
        cameras = np.repeat([frame.camera for frame in frames], counts)
        boxes = Boxes(cameras, rays, np.abs(shares - (0, 0, 1, 1)) <= BORDER, size_px, rows[:, 4])
        return boxes[(boxes.score >= LOWEST_SCORE) & (rays[:, 2] > rays[:, 0]) & (rays[:, 3] > rays[:, 1])]


def _field(model: CameraModel) -> Floats:
    """The box of rays that holds the whole picture."""
    steps = np.linspace(0, 1, 17)
    rays = model.to_rays(np.stack(np.meshgrid(steps, steps), axis=-1) * model.image_size)
    rays = np.nan_to_num(rays)
    return np.concatenate([rays.min(axis=0), rays.max(axis=0)])
