"""CPU time a 200×200 picture of the edge model, beside the paper's VGG16; both on one thread of ONNX Runtime.

VGG16 has random weights, which cost what trained ones do. The two take turns, and the best of the rounds counts.
"""

import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.data import DATA
from simulator.steel import steel_picture
from simulator.steel_model import steel_model
from vision.arrays import Image
from vision.images import find_pictures
from vision.inspection.central import Central
from vision.inspection.inspector import Inspector
from vision.inspection.pictures import read_picture
from vision.inspection.spec import InspectionSpec
from vision.inspection.training.central import export
from vision.inspection.training.vgg import Vgg16

ROUNDS = 4


def cpu_ms(run: Callable[[Image], object], images: Sequence[Image]) -> float:
    began = time.process_time()
    for image in images:
        run(image)
    return 1000 * (time.process_time() - began) / len(images)


def main() -> None:
    cv2.setNumThreads(1)
    images = [read_picture(path) for path in find_pictures(DATA / "neu")[::30]]
    edge, boxed = Inspector(boxes=False), Inspector()
    with tempfile.TemporaryDirectory() as name:
        spec = InspectionSpec(tier="central", classes=edge.classes, tile_px=200)
        export(Vgg16(len(spec.classes), pretrained=False), spec, Path(name), images[0])
        central, simulated = Central(Path(name)), Inspector(steel_model(Path(name, "steel")))
    cases: dict[str, tuple[Callable[[Image], object], Sequence[Image]]] = {
        "VGG16": (central.classify, images[:4]),
        "Edge: class, confidence, and the unknown and bad picture checks": (edge.inspect, images),
        "The same with boxes": (boxed.inspect, images),
        "With a quick good surface and heat map": (
            simulated.inspect,
            [steel_picture(n, (200, 200)) for n in range(20)],
        ),
    }
    best = np.min([[cpu_ms(*case) for case in cases.values()] for _ in range(ROUNDS)], axis=0)
    print("| model | CPU ms | VGG16 takes, times as long |\n|---|---|---|")
    for title, ms in zip(cases, best, strict=True):
        print(f"| {title} | {ms:.1f} | {best[0] / ms:.0f} |")
    print("\n| plate, with a good surface | CPU ms a megapixel |\n|---|---|")
    for size_wh in ((1000, 600), (6000, 1000)):
        ms = cpu_ms(simulated.inspect, [steel_picture(0, size_wh)])
        print(f"| {size_wh[0]}×{size_wh[1]} | {1e6 * ms / size_wh[0] / size_wh[1]:.0f} |")


if __name__ == "__main__":
    main()
