"""From labelled pictures to a model folder with its report."""

import json
import shutil
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import torch

from vision.detection.anchors import Shapes, choose_shapes, cross_with_areas
from vision.detection.crops import CropMaker
from vision.detection.detector import Detector
from vision.detection.evaluation import average_precision
from vision.detection.export import export_difference, load_network, write_model
from vision.detection.loss import detection_loss
from vision.detection.network import RecNetwork
from vision.detection.spec import Architecture, DetectorSpec
from vision.errors import InputError
from vision.images import read_image
from vision.labels.dataset import Dataset, Sample
from vision.training.loop import Progress, Training, best_device, fast_arithmetic

CROP_PX = 320
CROPS_A_STEP = 12
LEARNING_RATES = {"backbone": 6e-4, "": 2e-3}
FINISH_FROM_SHARE = 0.6  # of the time; from here on the finishing pictures are mixed in
FINISH_MIX = 0.2  # their share of all pictures
COMPILE_FROM_S = 20 * 60  # compiling takes minutes and saves about a third of each step
WRAP_UP_S = 25  # kept back for export and scoring
MAX_SCORED = 300
CHECKPOINT_FILE = "checkpoint.safetensors"
REPORT_FILE = "report.json"


@dataclass(frozen=True)
class Recipe:
    seconds: float
    architecture: Architecture = field(default_factory=Architecture)
    anchor_shapes: int | None = None  # K; by default, where the mean IoU flattens
    start_from: Path | None = None  # a model folder, whose architecture and anchors then apply
    finish_with: list[Sample] = field(default_factory=list)


def split(samples: list[Sample]) -> tuple[list[Sample], list[Sample]]:
    """Pictures to learn from and pictures to score on: the set's own split, or else one in twenty by name."""
    apart = [sample.held_out for sample in samples]
    if all(apart) or not any(apart):
        apart = [len(samples) >= 20 and zlib.crc32(sample.path.name.encode()) % 20 == 0 for sample in samples]
    return (
        [sample for sample, held in zip(samples, apart, strict=True) if not held],
        [sample for sample, held in zip(samples, apart, strict=True) if held],
    )


def new_network(classes: tuple[str, ...], samples: list[Sample], recipe: Recipe) -> tuple[RecNetwork, Shapes]:
    """A network on a pretrained backbone, with anchors fitted to the boxes as its crops will show them."""
    maker = CropMaker(seed=0)
    boxes = np.concatenate([maker.crop(samples, CROP_PX)[1] for _ in range(100)])
    if not len(boxes):
        raise InputError("the labelled boxes are too few or too small to learn from")
    sizes_wh = boxes[:, 2:4] - boxes[:, :2]
    shapes = choose_shapes(sizes_wh, recipe.anchor_shapes)
    anchors_wh = cross_with_areas(shapes.ratios, sizes_wh, len(recipe.architecture.strides))
    spec = DetectorSpec(architecture=recipe.architecture, classes=classes, anchors_wh=anchors_wh)
    try:
        return RecNetwork(spec, pretrained=True), shapes
    except (RuntimeError, OSError) as error:
        raise InputError(
            "%(name)s: this backbone could not be loaded or downloaded", name=recipe.architecture.backbone
        ) from error


def train_detector(
    dataset: Dataset, folder: Path, recipe: Recipe, show: Callable[[Progress, float], None]
) -> dict[str, object]:
    """Train, or resume from the folder's checkpoint, and give the report. ``show`` also gets the seconds planned."""
    began = time.monotonic()
    learning, scoring = split(dataset.samples)
    if not any(len(sample.xyxy) for sample in learning):
        raise InputError("the pictures to learn from hold no labelled box")
    if recipe.start_from:
        network, shapes = load_network(recipe.start_from), None
    else:
        network, shapes = new_network(dataset.classes, learning, recipe)
    device = best_device()
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    folder.mkdir(parents=True, exist_ok=True)
    training = Training(network, LEARNING_RATES, folder / CHECKPOINT_FILE)
    maker = CropMaker(seed=training.progress.step)
    forward = torch.compile(network) if recipe.seconds >= COMPILE_FROM_S and shutil.which("g++") else network
    finishing = learning
    if recipe.finish_with:
        count = max(1, round(len(learning) * FINISH_MIX / (1 - FINISH_MIX)))
        finishing = learning + [recipe.finish_with[i % len(recipe.finish_with)] for i in range(count)]

    def loss_at(share: float) -> torch.Tensor:
        samples = finishing if share >= FINISH_FROM_SHARE else learning
        images, boxes = zip(*(maker.crop(samples, CROP_PX) for _ in range(CROPS_A_STEP)), strict=True)
        rgb = torch.from_numpy(np.stack([cv2.cvtColor(image, cv2.COLOR_BGR2RGB) for image in images]))
        with fast_arithmetic(device):
            maps = forward(rgb.to(device).permute(0, 3, 1, 2).float())
        truths = [torch.from_numpy(rows).to(device) for rows in boxes]
        return detection_loss(network.decode(maps), truths, network.log_anchors)

    total_s = max(1.0, recipe.seconds - (time.monotonic() - began) - WRAP_UP_S)
    training.run(loss_at, total_s, lambda progress: show(progress, total_s))
    assert isinstance(training.average, RecNetwork)
    write_model(training.average, folder)
    scoring = scoring[:: len(scoring) // MAX_SCORED + 1]
    detector = Detector(folder)
    report: dict[str, object] = {
        "pictures": {"learned": len(learning), "finished_with": len(recipe.finish_with), "scored": len(scoring)},
        "device": device.type,
        "steps": training.progress.step,
        "minutes": round(training.progress.elapsed_s / 60, 1),
        "loss": round(training.progress.loss, 3),
        "anchors": vars(shapes) if shapes else None,
        "held_out": average_precision(scoring, [detector.detect(read_image(s.path), 0.05) for s in scoring]),
        "onnx_against_torch": export_difference(folder, read_image(learning[0].path)),
    }
    (folder / REPORT_FILE).write_text(json.dumps(report, indent=1), "utf-8")
    training.checkpoint.unlink(missing_ok=True)
    return report
