"""Following the person who works at a station, and reading their joints."""

import math
from functools import cached_property

import cv2
import numpy as np
from scipy.special import expit

from vision.actions.blazepose import Crop, Model
from vision.actions.skeleton import HAND_JOINTS, NECK, SEEN, SHOULDERS, joint_count
from vision.arrays import Floats, Image
from vision.downloads.pose import BODY, FINDER, HAND

# BlazePose's landmark for each of our joints. The neck is then put between the shoulders.
LANDMARKS = [0, 0, 12, 14, 16, 11, 13, 15, 24, 26, 28, 23, 25, 27, 5, 2, 8, 7]
HAND_LANDMARKS = ([16, 18, 20], [15, 17, 19])  # wrist, little finger and index finger; right, then left
HIP_CENTRE, CROWN = 33, 34  # where the next frame's crop should have its centre and its top
MARGIN = 1.25
LIKELY = 0.5
LOOK_AROUND_EVERY_S = 1.0
SEARCH_EVERY_S = 0.3  # at an empty station
BETTER_BY = 1.5  # someone else takes over the station when they rank this much higher
FINDER_GRIDS = ((28, 2), (14, 2), (7, 6))  # cells a side, and anchors a cell
ANCHORS = np.concatenate(
    [np.repeat((np.indices((n, n))[::-1].reshape(2, -1).T + 0.5) / n, each, axis=0) for n, each in FINDER_GRIDS]
)


class PoseTracker:
    """Each crop is aligned from the frame before. The models load with the first picture."""

    def __init__(self, *, hands: bool = False) -> None:
        self._hands = hands
        self.forget()

    def forget(self) -> None:
        self._crop: Crop | None = None
        self._looked_at = -math.inf

    @cached_property
    def _models(self) -> dict[str, Model]:
        return {name: Model(name) for name in (BODY, FINDER, *[HAND] * self._hands)}

    def follow(self, image: Image, time: float) -> Floats:
        """Joints in pixels; with nobody there, none of them is seen."""
        landmarks = self._read(image, self._crop) if self._crop else None
        every_s = LOOK_AROUND_EVERY_S if landmarks is not None else SEARCH_EVERY_S if not self._crop else 0
        if abs(time - self._looked_at) >= every_s:
            self._looked_at = time
            if crop := self._look_around(image, self._crop if landmarks is not None else None):
                other = self._read(image, crop)
                landmarks = landmarks if other is None else other
        joints = np.zeros((joint_count(hands=self._hands), 3), np.float32)
        if landmarks is None:
            self._crop = None
            return joints
        self._crop = _crop_between(landmarks[HIP_CENTRE, :2], landmarks[CROWN, :2])
        hands = [self._read_hand(image, landmarks[points]) for points in HAND_LANDMARKS if self._hands]
        joints[:] = np.concatenate([landmarks[LANDMARKS], *hands])
        joints[NECK] = joints[SHOULDERS].mean(axis=0)
        return joints

    def _read(self, image: Image, crop: Crop) -> Floats | None:
        model = self._models[BODY]
        raw, (is_person,) = model.run(image, crop)
        rows = raw.reshape(-1, 5)  # x, y, depth, visibility, presence
        return np.column_stack([model.placed(rows[:, :2], crop), expit(rows[:, 3])]) if is_person >= LIKELY else None

    def _read_hand(self, image: Image, rough: Floats) -> Floats:
        wrist, knuckles = rough[0, :2], (rough[1, :2] + 2 * rough[2, :2]) / 3
        if rough[0, 2] < SEEN:
            return np.zeros((HAND_JOINTS, 3))
        model, crop = self._models[HAND], Crop(knuckles, 2.5 * (knuckles - wrist))
        raw, (is_hand,) = model.run(image, crop)
        return np.column_stack([model.placed(raw.reshape(-1, 3)[:, :2], crop), np.full(HAND_JOINTS, is_hand)])

    def _look_around(self, image: Image, followed: Crop | None) -> Crop | None:
        """A crop to try instead of the one followed: whoever is largest and nearest to the middle of the view."""
        size_wh = np.array(image.shape[1::-1], float)
        whole = Crop(size_wh / 2, np.array([0, -size_wh.max() / 2]))
        model = self._models[FINDER]
        raw, logits = model.run(image, whole, black=-1.0)
        rows = raw.reshape(-1, 6, 2) + ANCHORS[:, None] * model.side_px  # a face's centre and size; hips; crown; …
        likely = np.flatnonzero(logits[:, 0] > 0)
        faces = np.hstack([rows[likely, 0] - raw[likely, 2:4] / 2, raw[likely, 2:4]])
        kept = likely[np.asarray(cv2.dnn.NMSBoxes(faces.tolist(), logits[likely, 0].tolist(), 0.0, 0.3), int)]
        people = [_crop_between(*model.placed(rows[index, 2:4], whole)) for index in kept]
        if not people:  # the finder needs a face, and the joints do not
            return None if followed else Crop(whole.centre, whole.up * 1.1)

        def rank(crop: Crop) -> float:
            off_centre = (crop.centre + crop.up / 2 - whole.centre) / size_wh
            return min(crop.radius, size_wh.max()) * math.exp(-4 * off_centre[0] ** 2)

        best = max(people, key=rank)
        if followed and not _overlap(best, followed):
            return best if rank(best) > BETTER_BY * rank(followed) else None
        return None if followed and 0.7 < best.radius / followed.radius < 1.4 else best


def _crop_between(hips: Floats, crown: Floats) -> Crop:
    return Crop(hips, (crown - hips) * MARGIN)


def _overlap(a: Crop, b: Crop) -> bool:
    return math.dist(a.centre + a.up / 2, b.centre + b.up / 2) < 0.5 * max(a.radius, b.radius)
