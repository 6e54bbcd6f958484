"""The peer: YOLO26n on ONNX Runtime at 640 px, padded only to the next multiple of 32, and ByteTrack.

Its weights are random, which cost what trained ones do. So the tracker is given the published boxes of PETS instead.
"""

import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.cameras_footage import ANALYSED_FPS, PETS
from vision.sessions import open_session
from vision.video.frames import Frame, Size
from vision.video.sources import watch

WIDTH_PX = 640


class Yolo:
    def __init__(self, size_wh: Size) -> None:
        self._size_wh = WIDTH_PX, round(WIDTH_PX * size_wh[1] / size_wh[0])
        self._padding = -self._size_wh[1] % 32
        sys.path.append(str(Path(__file__).parent.parent / ".venv" / "peers"))
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=folder)
            from ultralytics import YOLO

            shape = self._size_wh[1] + self._padding, WIDTH_PX
            self._session = open_session(Path(YOLO("yolo26n.yaml").export(format="onnx", imgsz=shape, simplify=False)))
        truths = map(json.loads, (PETS / "truth.jsonl").read_text("utf-8").splitlines())
        self._people = [np.array([[*person["box"], 0.9, 0] for person in truth["people"]]) for truth in truths]

    def detect(self, frames: Iterable[Frame]) -> Iterator[object]:
        for frame in frames:
            image = cv2.copyMakeBorder(frame.render(self._size_wh), 0, self._padding, 0, 0, cv2.BORDER_CONSTANT)
            (boxes,) = self._session.run(None, {"images": cv2.dnn.blobFromImage(image, 1 / 255, swapRB=True)})
            yield boxes[0][boxes[0][:, 4] >= 0.05].tolist()

    def track(self, frames: Iterable[Frame]) -> Iterator[object]:
        from ultralytics.engine.results import Boxes
        from ultralytics.trackers.byte_tracker import BYTETracker
        from ultralytics.utils import ROOT, YAML, IterableSimpleNamespace

        tracker = BYTETracker(IterableSimpleNamespace(**YAML.load(ROOT / "cfg" / "trackers" / "bytetrack.yaml")))
        for _, people in zip(self.detect(frames), cycle(self._people)):
            yield tracker.update(Boxes(people, (576, 768))).tolist()

    def live_cpu_ms(self, urls: Sequence[str], frames: int = 100) -> float:
        """CPU time a frame with a thread for each camera, as long as the machine keeps up with them."""

        def follow(url: str) -> float:
            tracks = self.track(watch(url, ANALYSED_FPS, threading.Event()))
            next(tracks)
            began = time.thread_time()
            count = len(list(islice(tracks, frames)))
            return 1000 * (time.thread_time() - began) / count

        cv2.setNumThreads(1)
        with ThreadPoolExecutor(len(urls)) as pool:
            return float(np.mean(list(pool.map(follow, urls))))
