"""Training the central model by the paper's recipe, on the cached output of its frozen layers."""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from vision.arrays import Floats, Image, Ints
from vision.detection.spec import ONNX_FILE
from vision.detection.trainer import CHECKPOINT_FILE
from vision.errors import InputError
from vision.inspection.central import Central
from vision.inspection.evaluation import agreement
from vision.inspection.examples import Example, split
from vision.inspection.pictures import read_picture
from vision.inspection.spec import InspectionSpec, write_report
from vision.inspection.tiling import tiles
from vision.inspection.training.backbones import imagenet_input
from vision.inspection.training.classes import fit_logistic, fit_temperature
from vision.inspection.training.lessons import by_class, in_turn, tile_size, tiles_under_boxes
from vision.inspection.training.vgg import DROPOUT, Tuned, Vgg16, square
from vision.training.budget import Budget
from vision.training.graphs import halve_weights, to_graph
from vision.training.loop import Training, best_device, fast_arithmetic

LEARNING_RATE = 1e-5
BATCH = 32
MAX_EPOCHS = 50
PATIENCE = 3  # checkpoints with no better validation loss
COPIES = 8  # of each picture, the first as it is
CACHE_BYTES = 6 * 2**30
CACHING_SHARE, HEAD_SHARE = 0.22, 0.1  # of the time
MAX_VALIDATION, MAX_TEST = 60, 600
EXPORT_S = 10
MIN_PICTURES = 3  # of a class


def train_central(
    examples: Sequence[Example], folder: Path, budget: Budget, *, pretrained: bool = True
) -> dict[str, Any]:
    classes, learning, validation, test = _parts(examples)
    device = best_device()
    network = Vgg16(len(classes), pretrained=pretrained).to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as file:
        cache = _Cache(network, classes, tile_size(learning), file, budget)
        checked, checked_ids = cache.frozen(validation), cache.class_ids(validation)
        cache.fill(learning)
        picture_s = cache.picture_s + _start_head(network.tuned, cache, budget)
        training = Training(network.tuned, {"": LEARNING_RATE}, folder / CHECKPOINT_FILE, weight_decay=0.0)
        random = np.random.default_rng(training.progress.step)

        def loss_at(share: float) -> Tensor:
            rows = random.permutation(len(cache.ids))[:BATCH]
            with fast_arithmetic(device):
                logits = network.tuned(cache.tensor(cache.outputs[rows]))
            return cross_entropy(logits, torch.from_numpy(cache.ids[rows]).to(device))

        def score() -> float:
            logits = torch.from_numpy(cache.through(training.average, checked))
            return -float(cross_entropy(logits, torch.from_numpy(checked_ids)))

        budget.most_steps = min(budget.most_steps, MAX_EPOCHS * math.ceil(len(learning) / BATCH))
        keep_s = EXPORT_S + picture_s * (len(test) + 2 * len(validation) + 3 * BATCH)
        training.run(loss_at, budget, budget.left_s - min(keep_s, budget.left_s / 2), score, PATIENCE)
    network.tuned.load_state_dict(training.average.state_dict())
    network.temperature = fit_temperature(cache.through(network.tuned.eval(), checked), checked_ids, len(validation))
    found: list[str] = []
    for start in range(0, len(test), 8):
        budget.report("scoring", training.progress.step)
        found += [classes[n] for n in cache.through(network.tuned, cache.frozen(test[start : start + 8])).argmax(1)]
        if budget.left_s < EXPORT_S:
            break
    report = {
        "classes": list(classes),
        "pictures": {name: sum(example.label == name for example in learning[: len(cache.ids)]) for name in classes},
        "method": "held out",
        **agreement([example.label for example in test[: len(found)]], found, classes),
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "cached_copies": round(len(cache.ids) / len(learning), 1),
        "steps": training.progress.step,
        "validation_losses": [[step, round(-score, 4)] for step, score in training.scores],
        "stopped_by": budget.stopped_by,
        "onnx_against_torch": export(
            network.cpu(),
            InspectionSpec(tier="central", classes=classes, tile_px=cache.side_px),
            folder,
            cache.view(test[0]),
        ),
    }
    write_report(folder, report)
    training.checkpoint.unlink(missing_ok=True)
    return report


def _parts(examples: Sequence[Example]) -> tuple[tuple[str, ...], list[Example], list[Example], list[Example]]:
    """The classes, and pictures to learn from, to stop by and to score on: about 200, 40 and 60 of each 300."""
    own, apart = split(examples)
    classes = {name: each for name, each in by_class(own).items() if len(each) >= MIN_PICTURES}
    if len(classes) < 2:
        raise InputError(
            "The central model needs two classes with at least %(count)s pictures each.", count=MIN_PICTURES
        )
    test = in_turn([each for name, each in by_class(apart).items() if name in classes])
    test = (test or in_turn([each[2::5] for each in classes.values()]))[:MAX_TEST]
    taken = {example.path for example in test}
    rest = [[example for example in each if example.path not in taken] for each in classes.values()]
    validation = in_turn([each[1::6] for each in rest])[: max(MAX_VALIDATION, len(classes))]
    taken = {example.path for example in validation}
    return tuple(classes), [example for example in in_turn(rest) if example.path not in taken], validation, test


class _Cache:
    """The frozen layers' output never changes, so it is worked out once for each copy and kept on disk."""

    def __init__(self, network: Vgg16, classes: tuple[str, ...], side_px: int, file: IO[bytes], budget: Budget) -> None:
        self._network, self._classes, self._file, self._budget = network, classes, file, budget
        self._device = next(network.parameters()).device
        self.side_px = side_px
        self.outputs: Floats = np.zeros(0)
        self.ids: Ints = np.zeros(0, int)
        self.picture_s = 0.0

    def class_ids(self, examples: Sequence[Example]) -> Ints:
        return np.array([self._classes.index(example.label) for example in examples], np.int64)

    def view(self, example: Example, random: np.random.Generator | None = None) -> Image:
        image = read_picture(example.path)
        parts = tiles_under_boxes(example, tiles(image.shape[1::-1], self.side_px))
        return square(
            parts[random.integers(len(parts)) if random else len(parts) // 2].cut(image), self.side_px, random
        )

    @torch.no_grad()
    def frozen(self, examples: Sequence[Example], random: np.random.Generator | None = None) -> Floats:
        outputs = []
        for example in examples:
            bgr = torch.from_numpy(self.view(example, random))[None].to(self._device)
            with fast_arithmetic(self._device):
                output = self._network.frozen(imagenet_input(bgr).contiguous(memory_format=torch.channels_last))
            outputs.append(output[0].permute(1, 2, 0).half().cpu().numpy())
        return np.stack(outputs)

    def fill(self, learning: list[Example]) -> None:
        budget, random, count = self._budget, np.random.default_rng(0), 0
        began_s = budget.left_s
        for count, example in enumerate(learning * COPIES, 1):
            budget.report("reading")
            output = self.frozen([example], random if count > len(learning) else None)
            self._file.write(output.tobytes())
            is_full = budget.left_s < began_s * (1 - CACHING_SHARE) or count * output.nbytes > CACHE_BYTES
            if is_full and count >= len(self._classes):
                break
        self._file.flush()
        self.outputs = np.memmap(self._file, np.float16, "r", shape=(count, *output.shape[1:]))
        self.ids = self.class_ids((learning * COPIES)[:count])
        self.picture_s = (began_s - budget.left_s) / count

    def tensor(self, outputs: Floats) -> Tensor:
        return torch.tensor(outputs, device=self._device).permute(0, 3, 1, 2).float()

    @torch.no_grad()
    def through(self, layers: torch.nn.Module, outputs: Floats) -> Floats:
        with fast_arithmetic(self._device):
            parts = [layers(self.tensor(outputs[start : start + 8])) for start in range(0, len(outputs), 8)]
        return torch.cat(parts).float().cpu().numpy()


def _start_head(tuned: Tuned, cache: _Cache, budget: Budget) -> float:
    """Start the softmax layer from a logistic regression: at the paper's rate, a random one needs hours of CPU.

    Gives the seconds that a picture takes.
    """
    began_s, classes, parts = budget.left_s, tuned.head.out_features, []
    for start in range(0, min(len(cache.ids), 300 * classes), classes):
        budget.report("training")
        parts.append(cache.through(tuned.pooled, cache.outputs[start : start + classes]))
        if budget.left_s < began_s * (1 - HEAD_SHARE):
            break
    pooled = np.vstack(parts)
    picture_s = (began_s - budget.left_s) / len(pooled)
    kept = np.random.default_rng(0).random((8, *pooled.shape)) > DROPOUT
    scale = pooled.std(axis=0) + pooled.std()
    dropped = np.vstack(list(kept * pooled / scale / (1 - DROPOUT)))
    weights, bias = fit_logistic(dropped, np.tile(cache.ids[: len(pooled)], len(kept)), classes)
    tuned.head.load_state_dict({"weight": torch.tensor(weights.T / scale), "bias": torch.tensor(bias)})
    return picture_s


@torch.no_grad()
def export(network: Vgg16, spec: InspectionSpec, folder: Path, image: Image) -> float:
    """Write the model, and give the largest difference between its probabilities and torch's."""
    bgr = torch.from_numpy(image)[None]
    onnx.save(halve_weights(to_graph(network, {"bgr": bgr}, ["probabilities"], {"bgr": (1, 2)})), folder / ONNX_FILE)
    spec.write(folder)
    return float(np.abs(np.array([*Central(folder).classify(image).values()]) - network(bgr)[0].numpy()).max())
