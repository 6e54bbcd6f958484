"""A bench as a camera: live, or filmed at once."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from simulator.benches.pictures import draw
from simulator.benches.scripts import Script
from simulator.benches.worker import SIZE_WH, posture_at
from vision.actions.films import Reel
from vision.actions.segments import Segment
from vision.actions.skeleton import NECK
from vision.arrays import Image
from vision.images import resize
from vision.video.frames import Frame

MODELS = Path(__file__).parent / "weights"
ASSEMBLY_MODEL, SEWING_MODEL = MODELS / "assembly", MODELS / "sewing"


def frame_at(script: Script, moment: float, look: int = 0) -> Frame:
    """Unless the script asks for pixels only, it brings its worker's joints and box, so no model need find them."""
    posture, tick = posture_at(script, moment, look), round(moment * 1000)
    joints = posture.as_read(np.random.default_rng([abs(tick), look]))

    @cache
    def picture() -> Image:
        return draw(script.bench, posture, look, tick // 30)[0]

    frame, x = Frame(moment, SIZE_WH, lambda size_wh: resize(picture(), size_wh)), float(posture.xy[NECK, 0])
    return frame if script.pixels_only else replace(frame, boxes=[[x - 90, 50, x + 90, 300, 1]], joints=joints)


def open_bench(source: str, fps: float, stop: threading.Event) -> Iterator[Frame]:
    """The script runs on Unix time, so every process that watches a bench sees the same moment of it."""
    script = Script.parse(source)
    while True:
        moment = math.floor(time.time() * fps + 1.01) / fps
        if stop.wait(moment - time.time()):
            return
        yield frame_at(script, moment)


def film(source: str, path: Path, seconds: float, fps: float = 10, look: int = 0) -> list[Segment]:
    """Write a clip from the script's start, and give its truth."""
    script, reel = Script.parse(source), Reel()
    for number in range(round(seconds * fps)):
        reel.add(frame_at(script, number / fps, look))
    with path.open("wb") as file:
        reel.write(file)
    return script.truth(0, seconds)
