"""Training windows: parts of a picture at about the scale that the detector will see it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.boxes import areas
from vision.detection.crops import MIN_VISIBLE_SHARE, Pictures
from vision.detection.detector import input_size
from vision.images import grey_world, resize
from vision.labels.dataset import Sample

ON_A_BOX = 0.8  # the share of windows placed on a box; the rest fall anywhere, to teach the background


@dataclass(frozen=True)
class Augmentation:
    zoom: float = 1.25  # up to this many times larger or smaller
    brightness: tuple[float, float] = (0.6, 1.5)
    mirror: float = 0.5  # this and the rest are the share of windows changed so
    upside_down: float = 0.0
    quarter_turn: float = 0.0
    grey_world: float = 0.0
    blur: float = 0.15
    noise: float = 0.1


class WindowMaker:
    def __init__(self, random: np.random.Generator, pictures: Pictures, input_pixels: int, changes: Augmentation):
        self.random = random
        self.input_pixels = input_pixels
        self.changes = changes
        self._pictures = pictures

    def crop(self, samples: list[Sample], side_px: int) -> tuple[Image, Floats]:
        """A square BGR window, and a row of x1, y1, x2, y2, class for each box in it."""
        sample = samples[self.random.integers(len(samples))]
        image, boxes = self._cut(sample, side_px)
        image, boxes = self._turn(image, boxes)
        return self._relight(image), boxes.astype(np.float32)

    def _cut(self, sample: Sample, side_px: int) -> tuple[Image, Floats]:
        random, image = self.random, self._pictures.read(sample.path)
        size_wh = np.array(image.shape[1::-1])
        zoom = self.changes.zoom ** random.uniform(-1, 1) * np.exp(random.normal(0, 0.06, 2))
        scaled_wh = (input_size(size_wh.tolist(), self.input_pixels) * zoom).astype(int)
        xyxy = sample.xyxy * np.tile(scaled_wh / size_wh, 2)
        slack = side_px - scaled_wh
        corner = slack * random.random(2)
        if len(xyxy) and random.random() < ON_A_BOX:
            box = xyxy[random.integers(len(xyxy))]
            whole = -box[:2] + (side_px - (box[2:] - box[:2])) * random.random(2)
            corner = np.where(slack < 0, whole.clip(slack, 0), corner)
        left, top = corner.round()
        shift = np.array([[1.0, 0, left], [0, 1, top]])
        scaled = resize(image, scaled_wh.tolist())
        window = cv2.warpAffine(
            scaled, shift, (side_px, side_px), flags=cv2.INTER_NEAREST, borderValue=cv2.mean(scaled)
        )
        xyxy = xyxy + np.array([left, top, left, top])
        seen = xyxy.clip(0, side_px)
        keep = (areas(seen) > MIN_VISIBLE_SHARE * areas(xyxy)) & ((seen[:, 2:] - seen[:, :2]).min(axis=1) > 1.5)
        return window, np.column_stack([seen, sample.class_ids])[keep]

    def _turn(self, image: Image, boxes: Floats) -> tuple[Image, Floats]:
        turned = self.random.random() < self.changes.quarter_turn
        mirrored = self.random.random() < self.changes.mirror
        toppled = self.random.random() < self.changes.upside_down
        if turned:  # a quarter turn is a transposition and then one flip
            image, boxes = cv2.transpose(image), boxes[:, [1, 0, 3, 2, 4]]
            clockwise = self.random.random() < 0.5
            mirrored, toppled = mirrored != clockwise, toppled == clockwise
        for axis, flipped in enumerate((mirrored, toppled)):
            if flipped:
                image = cv2.flip(image, 1 - axis)
                boxes[:, [axis, axis + 2]] = len(image) - boxes[:, [axis + 2, axis]]
        return image, boxes

    def _relight(self, image: Image) -> Image:
        random = self.random
        if random.random() < self.changes.grey_world:
            image = grey_world(image)
        image = cv2.convertScaleAbs(image, alpha=np.exp(random.uniform(*np.log(self.changes.brightness))))
        if random.random() < self.changes.blur:
            image = cv2.GaussianBlur(image, (5, 5), random.uniform(0.4, 1.2))
        if random.random() < self.changes.noise:
            noise = random.standard_normal((*image.shape[:2], 1), np.float32).repeat(3, 2) * random.uniform(2, 8)
            image = cv2.add(image, noise, dtype=cv2.CV_8U)
        return image
