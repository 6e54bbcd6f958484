"""From labelled pictures to a model folder with its report."""

import json
import shutil
import zlib
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import torch

from vision.detection.anchors import PAPER_RATIOS, Shapes, choose_shapes, cross_with_areas
from vision.detection.detector import Detector
from vision.detection.evaluation import average_precision, detect_all
from vision.detection.export import InTorch, export_difference, load_network, write_model
from vision.detection.lessons import Lessons
from vision.detection.loss import detection_loss
from vision.detection.network import RecNetwork
from vision.detection.recipes import Recipe
from vision.detection.spec import DetectorSpec
from vision.errors import InputError
from vision.images import read_image
from vision.labels.dataset import Dataset, Sample
from vision.training.budget import REPORT_FILE, Budget
from vision.training.loop import Training, best_device, fast_arithmetic

Report: TypeAlias = dict[str, Any]

COMPILE_FROM_S = 15 * 60  # compiling takes over a minute and saves about a third of each step
WRAP_UP_S = 15  # kept back for export and scoring
MAX_SCORED = 300
ANCHOR_CROPS = 300
CHECKPOINT_FILE = "checkpoint.safetensors"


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
    boxes = np.concatenate([rows for _, rows in islice(Lessons(samples, recipe, seed=0).crops(), ANCHOR_CROPS)])
    if not len(boxes):
        raise InputError("the labelled boxes are too few or too small to learn from")
    sizes_wh = boxes[:, 2:4] - boxes[:, :2]
    shapes = Shapes(PAPER_RATIOS, []) if recipe.fixed_anchors else choose_shapes(sizes_wh, recipe.anchor_shapes)
    anchors_wh = cross_with_areas(shapes.ratios, sizes_wh, len(recipe.architecture.strides))
    spec = DetectorSpec(
        architecture=recipe.architecture, classes=classes, anchors_wh=anchors_wh, input_pixels=recipe.input_pixels
    )
    return RecNetwork(spec, pretrained=True), shapes


def learn(
    dataset: Dataset, folder: Path, recipe: Recipe, budget: Budget, keep_s: float = WRAP_UP_S
) -> tuple[RecNetwork, Report]:
    """Train, or resume from the folder's checkpoint, until ``keep_s`` of the budget is left."""
    learning, scoring = split(dataset.samples)
    if not any(len(sample.xyxy) for sample in learning):
        raise InputError("the pictures to learn from hold no labelled box")
    if recipe.start_from:
        network, shapes = load_network(recipe.start_from), None
        if network.spec.classes != dataset.classes:
            raise InputError("%(file)s: this model has other classes than the labels", file=recipe.start_from)
        network.spec = network.spec.model_copy(update={"input_pixels": recipe.input_pixels})
    else:
        network, shapes = new_network(dataset.classes, learning, recipe)
    device = best_device()
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if recipe.loyalty:
        network.hold_statistics()
    start = {name: value.clone() for name, value in network.named_parameters()}
    folder.mkdir(parents=True, exist_ok=True)
    training = Training(network, recipe.rates, folder / CHECKPOINT_FILE)
    result = training.average
    assert isinstance(result, RecNetwork)
    lessons = Lessons(learning, recipe, seed=training.progress.step)
    batches = lessons.batches(device)
    is_long = budget.left_s >= COMPILE_FROM_S and budget.most_steps > 10_000
    forward = torch.compile(network) if is_long and shutil.which("g++") else network
    checked = evenly(scoring, MAX_SCORED)

    def loss_at(share: float) -> torch.Tensor:
        lessons.share.fill_(share)
        bgr, truth = (part.to(device, non_blocking=True) for part in next(batches))
        with fast_arithmetic(device):
            maps = forward(bgr.flip(3).permute(0, 3, 1, 2).float())
        return detection_loss(network.decode(maps), truth, network.log_anchors)

    def score() -> float:
        return sum(average_precision(checked, detect_all(InTorch(result), checked)).values())

    training.run(loss_at, budget, budget.left_s - keep_s, score if recipe.keep_best and checked else None)
    with torch.no_grad():
        for name, value in result.named_parameters():
            value.lerp_(start[name], recipe.loyalty)
    return result, {
        "pictures": {"learned": len(learning), "mixed_in": len(recipe.mixed_in), "scored": len(checked)},
        "device": device.type,
        "crops_a_step": lessons.crops_a_step,
        "steps": training.progress.step,
        "minutes": round(training.progress.elapsed_s / 60, 1),
        "loss": round(training.progress.loss, 3),
        "losses": [round(loss, 3) for loss in training.losses],
        "stopped_by": budget.stopped_by,
        "anchors": vars(shapes) if shapes else None,
    }


def train_detector(dataset: Dataset, folder: Path, recipe: Recipe, budget: Budget, keep_s: float = WRAP_UP_S) -> Report:
    """Train, write the model folder, and give its report."""
    network, report = learn(dataset, folder, recipe, budget, keep_s)
    budget.report("scoring", report["steps"])
    write_model(network, folder)
    learning, scoring = split(dataset.samples)
    checked = evenly(scoring, MAX_SCORED)
    report["held_out"] = average_precision(checked, detect_all(Detector(folder), checked))
    report["onnx_against_torch"] = export_difference(folder, read_image(learning[0].path))
    write_report(folder, report)
    (folder / CHECKPOINT_FILE).unlink(missing_ok=True)
    return report


def evenly(samples: list[Sample], most: int) -> list[Sample]:
    return samples[:: (len(samples) - 1) // most + 1] if samples else []


def write_report(folder: Path, report: Report) -> None:
    (folder / REPORT_FILE).write_text(json.dumps(report, indent=1), "utf-8")
