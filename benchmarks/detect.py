"""CPU time a frame beside YOLO26n: from video file to boxes, and on to tracked people.

Both decode with PyAV and run on the same single core. They take turns, and the best of the rounds counts.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.cameras_footage import PETS, Footage, workshop_document
from benchmarks.yolo import Yolo
from twin.engine import Engine
from twin.observations import Observation
from twin.plan.files import parse_plan
from vision.detection.detector import SHIPPED_PEOPLE_MODEL, Detector
from vision.detection.recordings import detect_in
from vision.edge.health import Health
from vision.edge.people import new_lookout, observe
from vision.video.decoding import decode, opened
from vision.video.frames import Frame, Size

SIZES = ((768, 576), (1088, 704), (1920, 1080))
CAMERA_WH = (1088, 704)
CAMERAS = 19
APART_S = 6
FRAMES = 100
ROUNDS = 3


def footage(path: Path, size_wh: Size) -> Path:
    """PETS, as H.264 of another size."""
    with av.open(str(path), "w") as copy:
        stream = copy.add_stream("libx264", 7, options={"preset": "veryfast"})
        stream.cctx.width, stream.cctx.height = size_wh
        for frame in frames_of(PETS / "view-1.mp4"):
            copy.mux(stream.encode(av.VideoFrame.from_ndarray(frame.render(size_wh), format="bgr24")))
        copy.mux(stream.encode())
    return path


def frames_of(video: Path, from_s: int = 0) -> Iterator[Frame]:
    with opened(str(video)) as container:
        if from_s:
            container.seek(from_s * av.time_base)
        yield from islice(decode(container, str(video)), FRAMES)


def whole_frames(detector: Detector, video: Path) -> Iterator[object]:
    for frame in frames_of(video):
        yield detector.detect_scaled(frame.render(detector.input_size(frame.size_wh)), frame.size_wh, 0.05).rows()


def watched(detector: Detector, video: Path, cameras: int) -> Iterator[object]:
    """What an edge and the engine do with each frame, less the network between them."""
    plan = parse_plan(workshop_document([str(video)] * cameras, CAMERA_WH))
    engine, eyes = Engine(plan), [(Health(), new_lookout()) for _ in plan.cameras]
    for frames in zip(*(frames_of(video, APART_S * number) for number in range(cameras)), strict=True):
        for camera, frame, (health, lookout) in zip(plan.cameras, frames, eyes, strict=True):
            report = observe(frame, detector, health, lookout)
            engine.observe(Observation(camera=camera.slug, **report), frame.time)
            yield None
        json.dumps(engine.step(frames[0].time).snapshot)


def cpu_ms_a_frame(*runs: Callable[[], Iterator[object]], rounds: int = ROUNDS) -> list[float]:
    def timed(run: Callable[[], Iterator[object]]) -> float:
        began = time.process_time()
        frames = len([json.dumps(line) for line in run()])
        return 1000 * (time.process_time() - began) / frames

    best: list[float] = np.min([[timed(run) for run in runs] for _ in range(rounds)], axis=0).tolist()
    return best


def compare_boxes(detector: Detector, video: Path, size_wh: Size) -> str:
    peer = Yolo(size_wh)
    ours, whole, theirs, decoding = cpu_ms_a_frame(
        partial(detect_in, video, detector, 0.05),
        partial(whole_frames, detector, video),
        lambda: peer.detect(frames_of(video)),
        lambda: (frame.time for frame in frames_of(video)),
    )
    figures = f"{theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} | {whole:.1f} | {whole / theirs:.2f} | {decoding:.1f}"
    return f"| {size_wh[0]}×{size_wh[1]} | {figures} |"


def compare_tracks(detector: Detector, scene: str) -> str:
    peer, video = Yolo(CAMERA_WH), Footage(scene, CAMERA_WH, 5).file()
    ours, theirs = cpu_ms_a_frame(
        partial(watched, detector, video, CAMERAS), lambda: peer.track(frames_of(video)), rounds=2
    )
    return f"| {scene} | {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=SHIPPED_PEOPLE_MODEL, metavar="DIR")
    detector = Detector(parser.parse_args().model)
    cv2.setNumThreads(1)
    if hasattr(os, "sched_setaffinity"):  # two threads on twin logical cores would each be charged for the other
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| video | YOLO26n, ms | `detect`, ms | ratio | whole frames, ms | ratio | decoding, ms |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for size_wh in SIZES:
            print(compare_boxes(detector, footage(Path(folder, "clip.mp4"), size_wh), size_wh), flush=True)
    print("\n| scene | YOLO26n and ByteTrack, ms | edge and engine, ms | ratio |\n" + "|---" * 4 + "|")
    for scene in ("busy", "still"):
        print(compare_tracks(detector, scene), flush=True)


if __name__ == "__main__":
    main()
