"""Running a detector, on ONNX Runtime. Nothing here imports torch."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.boxes import Detections, iou
from vision.detection.spec import COARSEST_STRIDE, ONNX_FILE, DetectorSpec
from vision.detection.yolo import fitted_size, padded, people_in
from vision.images import resize
from vision.sessions import open_session

SHIPPED_PEOPLE_MODEL = Path(__file__).parent.parent / "weights" / "people"
SAME_OBJECT_IOU = 0.5
VOTE_IOU = 0.65
VOTE_SCORE = 0.2  # weaker boxes are so many that voting among them would cost a fifth of a frame's time
MAX_BOXES = 500


def input_size(size_wh: Sequence[int], pixels: int) -> tuple[int, int]:
    """The network's input for a picture: about ``pixels`` in area, nearly its shape, in whole cells."""
    cells = pixels / COARSEST_STRIDE**2
    rows = max(2, round(math.sqrt(cells * size_wh[1] / size_wh[0])))
    columns = max(2, min(round(rows * size_wh[0] / size_wh[1]), round(cells / rows)))
    return columns * COARSEST_STRIDE, rows * COARSEST_STRIDE


class Detector:
    """One thread a call, which costs least; calls from several threads run side by side."""

    def __init__(self, folder: Path = SHIPPED_PEOPLE_MODEL) -> None:
        self.spec = DetectorSpec.read(folder)
        self._session = open_session(folder / ONNX_FILE)

    def input_size(self, size_wh: Sequence[int]) -> tuple[int, int]:
        foreign = self.spec.foreign
        return fitted_size(size_wh, foreign) if foreign else input_size(size_wh, self.spec.input_pixels)

    def run(self, pixels: Image) -> tuple[Floats, Floats]:
        """A box and its class scores for every cell."""
        if foreign := self.spec.foreign:
            table = self._session.run(None, {self._session.get_inputs()[0].name: padded(pixels, foreign)})[0]
            return people_in(table[0], foreign)
        xyxy, scores = self._session.run(None, {"bgr": np.ascontiguousarray(pixels)[None]})
        return xyxy, scores

    def detect(self, image: Image, min_score: float) -> Detections:
        size_wh = image.shape[1::-1]
        return self.detect_scaled(resize(image, self.input_size(size_wh)), size_wh, min_score)

    def detect_scaled(self, pixels: Image, source_wh: Sequence[int], min_score: float) -> Detections:
        """Detect in a picture that is already of the input size; boxes are in pixels of its source."""
        return merge_doubles(self.candidates(pixels, min_score)).rescaled(pixels.shape[1::-1], source_wh)

    def candidates(self, pixels: Image, min_score: float) -> Detections:
        """Each cell's box that scores enough, so several for each object."""
        xyxy, class_scores = self.run(pixels)
        cells, class_ids = np.nonzero(class_scores >= min_score)
        return Detections(xyxy[cells].clip(0, pixels.shape[1::-1] * 2), class_scores[cells, class_ids], class_ids)


def merge_doubles(found: Detections) -> Detections:
    xywh = np.hstack([found.xyxy[:, :2], found.xyxy[:, 2:] - found.xyxy[:, :2]])
    kept = cv2.dnn.NMSBoxesBatched(xywh.tolist(), found.scores.tolist(), found.class_ids.tolist(), 0.0, SAME_OBJECT_IOU)
    return _voted(found[np.asarray(kept, int)[:MAX_BOXES]], found[found.scores >= VOTE_SCORE])


def _voted(best: Detections, voters: Detections) -> Detections:
    """Each box becomes the mean of those that nearly agree with it, which is steadier than any one of them."""
    likely = best.scores >= VOTE_SCORE
    agree = (iou(best.xyxy[likely], voters.xyxy) > VOTE_IOU) & (best.class_ids[likely, None] == voters.class_ids)
    votes, xyxy = agree * voters.scores**2, best.xyxy.copy()
    xyxy[likely] = (votes @ voters.xyxy + 1e-9 * xyxy[likely]) / (votes.sum(axis=1, keepdims=True) + 1e-9)
    return Detections(xyxy, best.scores, best.class_ids)
