"""What the frozen ImageNet networks see in a picture."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.sessions import open_session

CELL_PX = 8
STAGE_STRIDES = (4, 8, 16, 16, 32)
CLASS_STATISTICS = 2 * (24 + 40 + 80 + 112)  # of the first four stages; the last hides new kinds of defect
SHADING_PX = 65
MID_GREY, CONTRAST = 120.0, 30.0
FINE_PATCH_PX = 14


@dataclass(frozen=True)
class Features:
    statistics: Floats  # each stage's means and log deviations, then the picture's own light and contrast
    stages: list[Floats]  # channels × rows × columns

    def cells(self) -> Floats:
        """Rows × columns × channels: all stages, on a grid of CELL_PX."""
        finest, *others = (np.ascontiguousarray(stage.transpose(1, 2, 0)) for stage in self.stages)
        square = np.ones((3, 3), np.uint8)
        parts = [cv2.dilate(finest, square)[::2, ::2], cv2.erode(finest, square)[::2, ::2]]
        for stage, stride in zip(others, STAGE_STRIDES[1:], strict=True):
            step = stride // CELL_PX
            rows, columns = (
                np.minimum((np.arange(count) + step // 2) // step, have - 1)
                for count, have in zip(parts[0].shape[:2], stage.shape[:2], strict=True)
            )
            parts.append(stage[rows][:, columns])
        return np.dstack(parts)

    def patches(self) -> Floats:
        return np.concatenate(self.stages[2:4]).transpose(1, 2, 0)


class Backbone:
    """MobileNetV3, on the picture at its own size."""

    def __init__(self, file: Path) -> None:
        self._session = open_session(file)

    def __call__(self, image: Image) -> Features:
        levelled, light = level(image)
        statistics, *stages = self._session.run(None, {"bgr": levelled[None]})
        return Features(np.concatenate([statistics[0], light]), [stage[0] for stage in stages])


class FineNetwork:
    """DINOv2: ten times the time, and far better at telling a faint flaw from an uneven but good surface."""

    def __init__(self, file: Path) -> None:
        self._session = open_session(file)

    def __call__(self, image: Image) -> Floats:
        size_wh = [round(side / FINE_PATCH_PX) * FINE_PATCH_PX for side in image.shape[1::-1]]
        fitted = cv2.resize(image, size_wh, interpolation=cv2.INTER_CUBIC)
        lit = cv2.convertScaleAbs(fitted, alpha=MID_GREY / max(1.0, float(np.mean(cv2.mean(fitted)[:3]))))
        patches: Floats = self._session.run(None, {"bgr": lit[None]})[0][0]
        return patches


def level(image: Image) -> tuple[Image, Floats]:
    """Take out the shading and bring the contrast to one level, so that only the texture and colour are left."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    shading = cv2.boxFilter(grey, cv2.CV_32F, (SHADING_PX, SHADING_PX))
    colour = np.array(cv2.mean(image)[:3]) + 1
    contrast = float(cv2.meanStdDev(grey - shading)[1][0, 0]) + 0.01 * colour.mean()
    gain = CONTRAST / contrast
    levelled = cv2.addWeighted(image, gain, cv2.merge([shading] * 3), -gain, MID_GREY, dtype=cv2.CV_8U)
    return levelled, np.log([*colour, contrast]).astype(np.float32)
