"""The pipeline of a camera that counts people: a frame in, an observation out."""

import random
from typing import Any, TypeAlias

from vision.detection.detector import Detector
from vision.detection.lookout import Lookout
from vision.edge.health import Health
from vision.video.frames import Frame

Report: TypeAlias = dict[str, Any]  # an observation, as the API takes it

MIN_SCORE = 0.15  # doubtful boxes start no track, but they keep one going


def new_lookout() -> Lookout:
    return Lookout(MIN_SCORE, phase=random.random())


def observe(frame: Frame, detector: Detector, health: Health, lookout: Lookout | None) -> Report:
    """With no ``lookout``, only the camera's health is judged."""
    report: Report = {"time": frame.time, "image_size": frame.size_wh}
    if frame.boxes is not None:
        return report | {"status": "ok", "boxes": frame.boxes}
    pixels = frame.render(detector.input_size(frame.size_wh))
    status = health.judge(pixels, frame.time)
    if lookout is None:
        return report | {"status": status, "boxes": []}
    # Whatever the status: the heads in an evidence picture are blurred by these boxes.
    return report | {"status": status, "boxes": lookout.search(detector, pixels, frame.size_wh, frame.time).rows()}
