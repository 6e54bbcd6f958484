"""CPU time a frame of `detect`, from video file to boxes, beside YOLO26n on ONNX Runtime at 640 px.

Both decode with PyAV and run on the same single core. YOLO26n has random weights, which cost what trained ones do,
and its input is padded only to the next multiple of 32. The two take turns, and the best of the rounds counts.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
import onnxruntime

from vision.detection.detector import Detector
from vision.detection.recordings import detect_in
from vision.video.decoding import decode, opened
from vision.video.frames import Size

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("TWIN_DATA") or ROOT.parent / "shared" / "data")
SIZES = ((768, 576), (1088, 704), (1920, 1080))
FRAMES = 100
ROUNDS = 3


def footage(path: Path, size_wh: Size) -> Path:
    """PETS, as H.264 of another size."""
    source = str(DATA / "pets" / "view-1.mp4")
    with opened(source) as original, av.open(str(path), "w") as copy:
        stream = copy.add_stream("libx264", 7, options={"preset": "veryfast"})
        stream.cctx.width, stream.cctx.height = size_wh
        for frame in islice(decode(original, source), FRAMES):
            copy.mux(stream.encode(av.VideoFrame.from_ndarray(frame.render(size_wh), format="bgr24")))
        copy.mux(stream.encode())
    return path


def yolo26n(folder: Path, size_wh: Size) -> Callable[[Path], Iterator[object]]:
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=str(folder))
    sys.path.append(str(ROOT / ".venv" / "peers"))
    from ultralytics import YOLO

    width, height = 640, round(640 * size_wh[1] / size_wh[0])
    padding = -height % 32
    with chdir(folder):
        model = folder / YOLO("yolo26n.yaml").export(format="onnx", imgsz=(height + padding, width), simplify=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def run(video: Path) -> Iterator[object]:
        with opened(str(video)) as container:
            for frame in decode(container, str(video)):
                image = cv2.copyMakeBorder(frame.render((width, height)), 0, padding, 0, 0, cv2.BORDER_CONSTANT)
                (boxes,) = session.run(None, {"images": cv2.dnn.blobFromImage(image, 1 / 255, swapRB=True)})
                yield boxes[0][boxes[0][:, 4] >= 0.05].tolist()

    return run


def decode_only(video: Path) -> Iterator[object]:
    with opened(str(video)) as container:
        yield from (frame.time for frame in decode(container, str(video)))


def cpu_ms_a_frame(run: Callable[[Path], Iterator[object]], video: Path) -> float:
    began = time.process_time()
    frames = len([json.dumps(line) for line in run(video)])
    return 1000 * (time.process_time() - began) / frames


def main() -> None:
    cv2.setNumThreads(1)
    if hasattr(os, "sched_setaffinity"):  # two threads on twin logical cores would each be charged for the other
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    ours = partial(detect_in, detector=Detector(), min_score=0.05)
    print("| video | `detect`, ms | YOLO26n, ms | ratio | decoding, ms | ratio without it |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for size_wh in SIZES:
            video, peer = footage(Path(folder, "clip.mp4"), size_wh), yolo26n(Path(folder), size_wh)
            rounds = [[cpu_ms_a_frame(run, video) for run in (ours, peer, decode_only)] for _ in range(ROUNDS)]
            our_ms, peer_ms, decode_ms = np.min(rounds, axis=0)
            print(
                f"| {size_wh[0]}×{size_wh[1]} | {our_ms:.1f} | {peer_ms:.1f} | {our_ms / peer_ms:.2f} "
                f"| {decode_ms:.1f} | {(our_ms - decode_ms) / (peer_ms - decode_ms):.2f} |"
            )


if __name__ == "__main__":
    main()
