"""Running one of Google's BlazePose and hand models on a crop of a picture."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from vision.arrays import Floats, Image
from vision.downloads.pose import model_bytes

STDERR = 2

_loading, _greeted = threading.Lock(), threading.Event()


@contextmanager
def _quietly() -> Iterator[None]:
    """LiteRT's first model prints a line to standard error, where commands put only their error. It has no switch."""
    with _loading, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(STDERR)
        os.dup2(kept if _greeted.is_set() else nowhere.fileno(), STDERR)
        try:
            yield
        finally:
            os.dup2(kept, STDERR)
            os.close(kept)
            _greeted.set()


@dataclass(frozen=True)
class Crop:
    """A square of a picture, turned so that ``up`` points to its top. ``up`` reaches from its centre to its edge."""

    centre: Floats
    up: Floats

    @property
    def radius(self) -> float:
        return math.hypot(*self.up)

    def to_picture(self, side_px: int) -> Floats:
        """The affine map from the crop's pixels to the picture's."""
        x, y = self.up * 2 / side_px
        turn = np.array([[-y, -x], [x, -y]])
        return np.column_stack([turn, self.centre - turn @ (side_px / 2, side_px / 2)])


class Model:
    """For one thread at a time."""

    def __init__(self, name: str) -> None:
        self._interpreter = Interpreter(model_content=model_bytes(name), num_threads=1)
        with _quietly():
            self._interpreter.allocate_tensors()
        (self._input,) = self._interpreter.get_input_details()
        self._outputs = self._interpreter.get_output_details()[:2]
        self.side_px = int(self._input["shape"][1])

    def run(self, image: Image, crop: Crop, black: float = 0.0) -> tuple[Floats, Floats]:
        """The first two outputs. Pixels are scaled to run from ``black`` to 1."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        bgr = cv2.warpAffine(image, crop.to_picture(self.side_px), (self.side_px, self.side_px), flags=flags)
        rgb = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB).astype(np.float32) * np.float32((1 - black) / 255) + black
        self._interpreter.set_tensor(self._input["index"], rgb[None])
        self._interpreter.invoke()
        first, second = (self._interpreter.get_tensor(output["index"])[0] for output in self._outputs)
        return first, second

    def placed(self, xy: Floats, crop: Crop) -> Floats:
        """Points of the crop, in pixels of the picture."""
        matrix = crop.to_picture(self.side_px)
        placed: Floats = xy @ matrix[:, :2].T + matrix[:, 2]
        return placed
