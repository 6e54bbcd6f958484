"""The camera on the simulated rig, and the plate under it."""

import json
import threading
import time
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from simulator.steel import Defect, steel_picture
from vision.arrays import Image
from vision.drafts import draft_of
from vision.home import find_home
from vision.images import resize
from vision.video.frames import Frame, Size

SOURCE = "simulator:rig"
MM_PER_PX = 0.5
VIEW_PX = (256, 256)
VIEW_MM = (VIEW_PX[0] * MM_PER_PX, VIEW_PX[1] * MM_PER_PX)
PLATE_MM = (400.0, 300.0)
CORNER_MM = (50.0, 40.0)  # where the machine is when the plate's corner is in mid-picture
BED_GREY = 38


class Planted(NamedTuple):
    kind: str
    x_mm: float  # its centre on the plate, whose y runs up the picture
    y_mm: float
    length_mm: float


# With a quarter of overlap, the first is in one picture, the second in two, the third in four, and the last is cut.
PLANTED = (
    Planted("scratches", 40, 250, 26),
    Planted("inclusion", 110, 45, 22),
    Planted("patches", 200, 193, 20),
    Planted("patches", 309, 50, 24),
)


@lru_cache(maxsize=1)
def plate(planted: tuple[Planted, ...] = PLANTED, seed: int = 7) -> Image:
    width, height = (round(side / MM_PER_PX) for side in PLATE_MM)
    defects = [Defect(kind, x / MM_PER_PX, height - y / MM_PER_PX, size / MM_PER_PX) for kind, x, y, size in planted]
    return steel_picture(seed, (width, height), defects)


def view_from(steel: Image, position: tuple[float, float], size_wh: Size = VIEW_PX) -> Image:
    left = (position[0] - CORNER_MM[0] - VIEW_MM[0] / 2) / MM_PER_PX
    top = (PLATE_MM[1] - (position[1] - CORNER_MM[1]) - VIEW_MM[1] / 2) / MM_PER_PX
    shift = np.array([[1, 0, -left], [0, 1, -top]])
    view = cv2.warpAffine(steel, shift, VIEW_PX, flags=cv2.INTER_NEAREST, borderValue=(BED_GREY,) * 3)
    return resize(view, size_wh)


def carry_camera(position: tuple[float, float]) -> None:
    """The axes run in the server's process and the camera in the edge's, so a file stands in for the mounting."""
    with draft_of(_mount()) as draft:
        draft.write_text(json.dumps(position))


def open_rig_feed(fps: float, stop: threading.Event) -> Iterator[Frame]:
    while not stop.is_set():
        now = time.time()
        x, y = json.loads(_mount().read_text()) if _mount().exists() else (0, 0)
        yield Frame(now, VIEW_PX, partial(view_from, plate(), (x, y)), boxes=[])
        stop.wait(1 / fps)


def _mount() -> Path:
    return find_home() / "simulated-rig.json"
