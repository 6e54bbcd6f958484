"""What the cameras of ``benchmarks.cameras`` show: PETS encoded as a camera would, and a workshop calibrated for it."""

import json
import math
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice, pairwise
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from benchmarks.data import DATA
from vision.arrays import Image
from vision.video.decoding import decode, opened
from vision.video.frames import Size

PETS = DATA / "pets"
CACHE = Path(tempfile.gettempdir(), "workshop-twin-footage")
ANALYSED_FPS = 5  # PETS is played at this rate too, so no analysed frame repeats another
KEY_EVERY_S = 2
MOST_FRAMES, MOST_PIXELS = 790, 10**9
STILL_FROM, STILL_S, STIRRING_S = 130, 18, 2
NOISE_LEVELS = 3.0
MOST_BITS_A_PIXEL_S = 2  # a camera's limit: 1.5 Mbit/s at 1088 × 704
APART_M, COLUMNS = 100, 5


@dataclass(frozen=True)
class Footage:
    scene: str
    size_wh: Size
    fps: int

    def __str__(self) -> str:
        return f"{self.scene}-{self.size_wh[0]}x{self.size_wh[1]}-{self.fps}"

    def file(self) -> Path:
        """Encoded on first use. It holds whole groups of pictures, so it loops cleanly."""
        path = CACHE / f"{self}.mp4"
        if not path.exists():
            CACHE.mkdir(exist_ok=True)
            self._encode(draft := path.with_suffix(f".{os.getpid()}.mp4"))
            draft.rename(path)
        return path

    def _encode(self, path: Path) -> None:
        group = KEY_EVERY_S * self.fps
        frames = max(1, min(MOST_FRAMES, MOST_PIXELS // math.prod(self.size_wh)) // group) * group
        camera_like = f"bframes=0:ref=1:keyint={group}:scenecut=0:rc-lookahead=0:repeat-headers=1:threads=1"
        most_kbit = MOST_BITS_A_PIXEL_S * math.prod(self.size_wh) // 1000
        camera_like += f":vbv-maxrate={most_kbit}:vbv-bufsize={KEY_EVERY_S * most_kbit}"
        with av.open(str(path), "w") as copy:
            options = {"preset": "veryfast", "profile": "main", "crf": "23", "x264-params": camera_like}
            stream = copy.add_stream("libx264", self.fps, options=options)
            stream.cctx.width, stream.cctx.height = self.size_wh
            for image in islice(self._images(), frames):
                copy.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
            copy.mux(stream.encode())

    def _images(self) -> Iterator[Image]:
        """A faster camera's extra frames are blends of their neighbours."""
        steps = self.fps // ANALYSED_FPS
        for before, after in pairwise(_still(self._pets()) if self.scene == "still" else self._pets()):
            for step in range(steps):
                yield cv2.addWeighted(before, 1 - step / steps, after, step / steps, 0)

    def _pets(self) -> Iterator[Image]:
        source = str(PETS / "view-1.mp4")
        with opened(source) as container:
            yield from (frame.render(self.size_wh) for frame in decode(container, source))


def _still(images: Iterator[Image]) -> Iterator[Image]:
    """People stand for nine tenths of the time, and every frame has a sensor's noise of its own."""
    image, rng = next(islice(images, STILL_FROM, None)), np.random.default_rng(0)
    for number in count():
        if number / ANALYSED_FPS % (STILL_S + STIRRING_S) >= STILL_S:
            image = next(images)
        noise = NOISE_LEVELS * rng.standard_normal((*image.shape[:2], 1), np.float32)
        yield np.clip(image + noise + 0.5, 0, 255).astype(np.uint8)


def workshop_document(sources: Sequence[str], size_wh: Size) -> dict[str, Any]:
    """Each camera has a copy of the PETS ground and its zone, far enough from the next that no views overlap."""
    pets = json.loads((PETS / "workshop.json").read_text("utf-8"))
    (camera,), (zone,) = pets["cameras"], pets["zones"]
    lens = camera["calibration"]
    matrix = np.array(lens["matrix"]) * np.append(np.divide(size_wh, camera["image_size"]), 1)[:, None]
    rotation, _ = cv2.Rodrigues(np.array(lens["rotation"]))
    places = APART_M * np.array([divmod(number, COLUMNS)[::-1] for number in range(len(sources))])
    cameras, zones = [], []
    for number, (source, place) in enumerate(zip(sources, places, strict=True), 1):
        moved = {"matrix": matrix.tolist(), "translation": (lens["translation"] - rotation[:, :2] @ place).tolist()}
        own = {"slug": f"camera-{number}", "name": f"Camera {number}", "source": source, "fps": ANALYSED_FPS}
        cameras.append(own | {"image_size": size_wh, "calibration": lens | moved})
        polygon = (zone["polygon"] + place).tolist()
        zones.append(zone | {"slug": f"zone-{number}", "name": f"Zone {number}", "polygon": polygon})
    left, bottom = np.min(pets["floor"], axis=0).tolist()
    right, top = (np.max(pets["floor"], axis=0) + places.max(axis=0)).tolist()
    floor = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return {**pets, "slug": "bench", "name": "Bench", "floor": floor, "cameras": cameras, "zones": zones}
