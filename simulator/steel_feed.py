"""The camera over the demo's inspection station."""

import threading
import time
from collections.abc import Iterator
from functools import partial

import cv2

from simulator.steel import PART_WH, random_part
from vision.arrays import Image
from vision.images import resize
from vision.video.frames import Frame, Size

SOURCE = "simulator:steel"
PART_EVERY_S = 4.0
BLURRED_EVERY = 97  # parts; a knock to the camera, which the station has to notice


def part_picture(number: int, size_wh: Size = PART_WH) -> Image:
    image, _ = random_part(number)
    return resize(image if number % BLURRED_EVERY else cv2.GaussianBlur(image, (0, 0), 4), size_wh)


def open_steel_feed(fps: float, stop: threading.Event) -> Iterator[Frame]:
    """Parts are numbered by the clock, so a restarted demo goes on with new ones."""
    while not stop.is_set():
        now = time.time()
        yield Frame(now, PART_WH, partial(part_picture, int(now / PART_EVERY_S)), boxes=[])
        stop.wait(1 / fps)
