"""A workshop's calibrated cameras as arrays, and their frames in the order in which they are fused."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from twin.observations import Observation
from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from twin.tracking.tables import Table
from vision.arrays import Flags, Floats, Ints
from vision.camera import CameraModel

LOWEST_SCORE = 0.1
BORDER = 0.005  # of the picture's side: a box's edge this near the border may be the border's doing
ROUND_S = 0.25  # frames this close in time are fused together
NEWS_S = 0.07  # a camera's frames that are closer than this tell the same story
EDGE_MIDDLES = np.array(  # corners to the middles of the left, top, right and bottom edges
    [[2, 0, 1, 0, 0, 0, 1, 0], [0, 1, 0, 2, 0, 1, 0, 0], [0, 0, 1, 0, 2, 0, 1, 0], [0, 1, 0, 0, 0, 1, 0, 2]]
) / 2  # fmt: skip


@dataclass(frozen=True, slots=True)
class Frame:
    camera: int
    time: float
    observation: Observation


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

    def sees(self, cameras: Ints, xy: Floats, height_m: float) -> Flags:
        """Whether each camera sees this height above its spot, past the walls and machines."""
        seen = np.zeros(len(cameras), bool)
        for camera in set(cameras.tolist()):
            own = cameras == camera
            seen[own] = self._coverage.sees(self.slugs[camera], xy[own], height_m)
        return seen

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
        undistorted = [model.to_rays(middles[end - n : end]) for model, n, end in zip(models, counts, ends, strict=True)]
        rays = np.concatenate(undistorted).reshape(-1, 8)[:, [0, 3, 4, 7]]
        size_px = np.maximum(rows[:, 2] - rows[:, 0], rows[:, 3] - rows[:, 1])
        cameras = np.repeat([frame.camera for frame in frames], counts)
        boxes = Boxes(cameras, rays, np.abs(shares - (0, 0, 1, 1)) <= BORDER, size_px, rows[:, 4])
        return boxes[(boxes.score >= LOWEST_SCORE) & (rays[:, 2] > rays[:, 0]) & (rays[:, 3] > rays[:, 1])]


def rounds(frames: Sequence[Frame]) -> Iterator[list[Frame]]:
    """The frames from oldest to newest, in groups of nearly one time in which no camera speaks twice."""
    kept: list[Frame] = []
    following: dict[int, float] = {}
    for frame in reversed(sorted(frames, key=lambda frame: (frame.time, frame.camera))):
        if following.get(frame.camera, np.inf) - frame.time >= NEWS_S:
            following[frame.camera] = frame.time
            kept.append(frame)
    group: dict[int, Frame] = {}
    start = 0.0
    for frame in reversed(kept):
        if group and (frame.camera in group or frame.time - start > ROUND_S):
            yield list(group.values())
            group = {}
        start = start if group else frame.time
        group[frame.camera] = frame
    if group:
        yield list(group.values())


def _field(model: CameraModel) -> Floats:
    """The box of rays that holds the whole picture."""
    steps = np.linspace(0, 1, 17)
    rays = model.to_rays(np.stack(np.meshgrid(steps, steps), axis=-1) * model.image_size)
    rays = np.nan_to_num(rays)
    return np.concatenate([rays.min(axis=0), rays.max(axis=0)])
