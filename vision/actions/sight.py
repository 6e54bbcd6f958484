"""One frame of a station's camera as joints and tool features."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from vision.actions.pose import PoseTracker
from vision.actions.skeleton import NECK, SEEN, joint_count
from vision.actions.tools import ToolEncoder
from vision.arrays import Floats, Image
from vision.video.frames import Frame

Region: TypeAlias = tuple[float, float, float, float]  # x1, y1, x2, y2, as shares of the picture

WHOLE: Region = (0, 0, 1, 1)
VIEW_SIDE_PX = 640  # more than any of the networks reads


@dataclass(frozen=True)
class Sight:
    joints: Floats  # from the middle of the view, in heights of it, so that resolution does not matter
    tools: Floats | None = None

    @property
    def person(self) -> bool:
        return bool((self.joints[:, -1] >= SEEN).any())


@dataclass(frozen=True)
class View:
    """A region of a frame."""

    image: Image
    corner_px: Floats  # where it lies in the picture, at its own scale
    picture_wh: Floats

    @classmethod
    def of(cls, frame: Frame, region: Region) -> "View":
        corners = np.reshape(region, (2, 2))
        scale = min(1.0, VIEW_SIDE_PX / ((corners[1] - corners[0]) * frame.size_wh).max())
        width, height = (max(2, round(side * scale)) for side in frame.size_wh)
        (left, top), (right, bottom) = np.floor(corners[0] * (width, height)), np.ceil(corners[1] * (width, height))
        image = frame.render((width, height))[int(top) : int(bottom), int(left) : int(right)]
        return cls(image, np.array([left, top]), np.array([width, height], float))

    @property
    def size_wh(self) -> Floats:
        return np.array(self.image.shape[1::-1], float)

    def pixels(self, xy: Floats) -> Floats:
        """A sight's places, in pixels of the view."""
        return xy * len(self.image) + self.size_wh / 2

    def shares(self, xy_px: Floats) -> Floats:
        """Pixels of the view, as shares of the whole picture."""
        return (xy_px + self.corner_px) / self.picture_wh


class Eyes:
    def __init__(self, encoder: ToolEncoder | None = None, *, hands: bool = False) -> None:
        self.pose = PoseTracker(hands=hands)
        self._encoder = encoder
        self._count = joint_count(hands=hands)

    def see(self, frame: Frame, view: View) -> Sight:
        joints = self.pose.follow(view.image, frame.time) if frame.joints is None else self._given(frame, view)
        tools = self._encoder.encode(view.image, joints) if self._encoder else None
        joints[:, :2] = (joints[:, :2] - view.size_wh / 2) / len(view.image)
        return Sight(joints, tools)

    def _given(self, frame: Frame, view: View) -> Floats:
        assert frame.joints is not None
        given, joints = frame.joints[: self._count], np.zeros((self._count, 3), np.float32)
        joints[: len(given)] = given
        joints[:, :2] = joints[:, :2] * view.picture_wh / frame.size_wh - view.corner_px
        return joints if ((joints[NECK, :2] >= 0) & (joints[NECK, :2] <= view.size_wh)).all() else joints * 0
