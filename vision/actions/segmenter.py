"""Training a fully convolutional network to segment a site's tools. Its encoder is what an action model keeps."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from vision.actions.encoders import BACKBONE, Backbone, Encoder, write_encoder
from vision.actions.spec import ENCODER_FILE, SPEC_FILE
from vision.arrays import Floats, Image, Ints
from vision.detection.detector import input_size
from vision.detection.network import conv
from vision.detection.trainer import split
from vision.errors import InputError
from vision.images import read_image, resize
from vision.labels.dataset import Dataset, Sample
from vision.labels.masks import class_mask
from vision.training.budget import REPORT_FILE, Budget
from vision.training.loop import Training, best_device

INPUT_PIXELS = 384 * 288
CROP_PX, CROPS_A_STEP = 128, 12
ON_A_TOOL = 0.7  # the share of crops; tools cover little of a picture
WIDTH = 32
RATES = {"backbone": 1e-3, "": 4e-3}
WRAP_UP_S = 8
MAX_PICTURES, MAX_CLASSES = 5000, 255  # the pictures are held in memory, at 0.4 MB each


class Segmenter(nn.Module):
    def __init__(self, backbone: Backbone, classes: int) -> None:
        super().__init__()
        self.backbone = backbone
        fine, coarse = backbone.channels
        self.skip, self.deep = conv(fine, WIDTH, 1), conv(coarse, WIDTH, 1)
        self.up = nn.ConvTranspose2d(WIDTH, WIDTH, 2, 2)
        self.out = nn.Sequential(conv(WIDTH, WIDTH, 3), nn.ConvTranspose2d(WIDTH, classes + 1, 8, 4, 2))

    def forward(self, bgr: Tensor) -> Tensor:
        """Logits for the background and each class, at half of the picture's size."""
        fine, coarse = self.backbone(bgr)
        logits: Tensor = self.out(self.skip(fine) + self.up(self.deep(coarse)))
        return logits


def train_tools(
    dataset: Dataset, folder: Path, budget: Budget, backbone: str = BACKBONE, *, pretrained: bool = True
) -> dict[str, Any]:
    """The pictures should show what the station's region shows, as tools are learned at the size they have there."""
    learning, scoring = split(dataset.samples)
    if not any(outline is not None for sample in learning for outline in sample.outlines):
        raise InputError("The pictures to learn from hold no outline of a tool. Draw them as polygons.")
    if len(dataset.samples) > MAX_PICTURES or len(dataset.classes) > MAX_CLASSES:
        raise InputError(
            "Use up to %(pictures)s pictures and %(tools)s tools.", pictures=MAX_PICTURES, tools=MAX_CLASSES
        )
    budget.report("reading")
    device, rng, count = best_device(), np.random.default_rng(0), len(dataset.classes)
    torch.manual_seed(0)
    network = Segmenter(Backbone(backbone, (2, 3), pretrained=pretrained), count)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    picture = cache(lambda number: _scaled(learning[number]))

    def loss_at(share: float) -> Tensor:
        crops = (_crop(*picture(number), rng) for number in rng.integers(len(learning), size=CROPS_A_STEP).tolist())
        bgr, masks = (torch.from_numpy(np.stack(part)).to(device) for part in zip(*crops, strict=True))
        return _loss(network(bgr), masks[:, ::2, ::2].long())

    folder.mkdir(parents=True, exist_ok=True)
    training = Training(network, RATES, folder / "checkpoint.safetensors")
    training.run(loss_at, budget, budget.left_s - WRAP_UP_S)
    budget.report("scoring", training.progress.step)
    trained = training.average.cpu()
    assert isinstance(trained, Segmenter)
    write_encoder(Encoder(trained.backbone), INPUT_PIXELS, folder / ENCODER_FILE)
    spec = {"format": 1, "backbone": backbone, "classes": list(dataset.classes)}
    (folder / SPEC_FILE).write_text(json.dumps(spec, indent=1), "utf-8")
    report = {
        "classes": list(dataset.classes),
        "pictures": {"learned": len(learning), "scored": len(scoring)},
        "steps": training.progress.step,
        "minutes": round(training.progress.elapsed_s / 60, 1),
        "loss": round(training.progress.loss, 3),
        "held_out": _overlaps(trained, scoring[:: len(scoring) // 200 + 1], dataset.classes),
    }
    (folder / REPORT_FILE).write_text(json.dumps(report, indent=1, ensure_ascii=False), "utf-8")
    training.checkpoint.unlink(missing_ok=True)
    return report


def _scaled(sample: Sample) -> tuple[Image, Ints]:
    image = read_image(sample.path)
    size_wh = input_size(image.shape[1::-1], INPUT_PIXELS)
    mask = cv2.resize(class_mask(sample, image.shape[1::-1]), size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
    return resize(image, size_wh), np.asarray(mask, np.uint8)


def _crop(image: Image, mask: Ints, rng: np.random.Generator) -> tuple[Image, Ints]:
    centre_yx: Floats = rng.uniform(0, mask.shape)
    if len(tools := np.flatnonzero(np.bincount(mask.ravel())[1:])) and rng.random() < ON_A_TOOL:
        centre_yx = rng.choice(np.argwhere(mask == rng.choice(tools) + 1)) + rng.uniform(-0.35, 0.35, 2) * CROP_PX
    degrees, zoom = rng.uniform(-25, 25), math.exp(rng.uniform(-0.3, 0.3))
    matrix = np.asarray(cv2.getRotationMatrix2D(centre_yx[::-1].tolist(), degrees, zoom), float)
    matrix[:, 2] += CROP_PX / 2 - centre_yx[::-1]
    image, cut = (
        cv2.warpAffine(part, matrix, (CROP_PX, CROP_PX), flags=flags, borderMode=cv2.BORDER_REFLECT)
        for part, flags in ((image, cv2.INTER_LINEAR), (mask, cv2.INTER_NEAREST))
    )
    return cv2.transform(image, np.diag(rng.uniform(0.7, 1.3) * rng.uniform(0.9, 1.1, 3))), np.asarray(cut, np.uint8)


def _loss(logits: Tensor, masks: Tensor) -> Tensor:
    """Cross-entropy alone would settle for background everywhere, so the Dice loss is added."""
    found = logits.softmax(1)[:, 1:]
    true = masks[:, None] == torch.arange(1, logits.shape[1], device=masks.device)[:, None, None]
    dice = (2 * (found * true).sum((0, 2, 3)) + 1) / ((found + true).sum((0, 2, 3)) + 1)
    return nn.functional.cross_entropy(logits, masks) + 1 - dice.mean()


@torch.no_grad()
def _overlaps(network: Segmenter, samples: list[Sample], classes: tuple[str, ...]) -> dict[str, Any] | None:
    shared, either = np.zeros((2, len(classes) + 1))
    for image, mask in map(_scaled, samples):
        found, true = network(torch.from_numpy(image)[None])[0].argmax(0).numpy().ravel(), mask[::2, ::2].ravel()
        shared += np.bincount(true[found == true], minlength=len(shared))
        either += np.bincount(np.concatenate([true, found[found != true]]), minlength=len(shared))
    ious = {name: round(float(shared[n] / either[n]), 3) for n, name in enumerate(classes, 1) if either[n]}
    return {"mean_iou": round(float(np.mean(list(ious.values()))), 3), "iou": ious} if ious else None
