import numpy as np
import pytest
import torch

from tests.vision.inspection.test_training import written
from vision.errors import InputError
from vision.inspection.central import Central, wants_second_opinion
from vision.inspection.evaluation import evaluate
from vision.inspection.examples import Example
from vision.inspection.inspector import Inspector
from vision.inspection.results import Result, Thresholds
from vision.inspection.training.central import train_central
from vision.inspection.training.vgg import Vgg16
from vision.training.budget import Budget

ANY = Thresholds(min_confidence=0.5)


def picture(label, seed):
    low, high = {"good": (110, 130), "rust": (0, 255)}[label]
    return np.random.default_rng(seed).integers(low, high, (32, 32, 3), np.uint8)


def doubt(**changes):
    fields = {"verdict": "review", "reason": "unsure", "label": "rust", "confidence": 0.6, "image_size": (32, 32)}
    return Result(**fields | changes)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("central")
    examples = [
        Example(written(folder / f"{label}{seed}.png", picture(label, seed)), label)
        for label in ("good", "rust")
        for seed in range(4)
    ]
    torch.manual_seed(0)
    return (
        folder / "model",
        examples,
        train_central(examples, folder / "model", Budget(3600, most_steps=2), pretrained=False),
    )


def test_the_network_is_the_papers():
    with torch.device("meta"):
        network = Vgg16(6, pretrained=False)
    assert sum(parameter.numel() for parameter in network.parameters()) == 14_717_766
    assert [type(layer).__name__ for layer in network.frozen if type(layer).__name__ != "ReLU"] == [
        "Conv2d",
        "Conv2d",
        "MaxPool2d",
    ] * 2
    assert sum(parameter.numel() for parameter in network.parameters() if not parameter.requires_grad) == 260_160


def test_it_is_trained_on_cached_copies_and_runs_as_onnx(trained):
    folder, examples, report = trained
    assert (report["steps"], report["cached_copies"], report["accuracy"]) == (2, 8, 1)
    assert report["onnx_against_torch"] < 0.01
    assert {path.name for path in folder.iterdir()} == {"model.json", "model.onnx", "report.json"}
    assert evaluate(folder, examples)["confusion"] == {"classes": ["good", "rust"], "matrix": [[4, 0], [0, 4]]}
    with pytest.raises(InputError, match="this is a central model"):
        Inspector(folder)


def test_it_settles_a_doubt_but_passes_nothing_without_the_good_surfaces_word(trained):
    central = Central(trained[0])
    cases = [
        ("rust", doubt(), ANY, "fail"),
        ("rust", doubt(), Thresholds(min_confidence=1), "review"),
        ("rust", doubt(reason="unknown"), ANY, "review"),
        ("rust", doubt(scores={"rust": 0.6, "dent": 0.4}), ANY, "review"),
        ("good", doubt(anomaly=0.5), ANY, "pass"),
        ("good", doubt(anomaly=1.5), ANY, "review"),
        ("good", doubt(), ANY, "review"),
    ]
    for label, first, thresholds, verdict in cases:
        second = central.second_opinion(picture(label, 99), first, thresholds)
        assert (second.label, second.verdict) == (label, verdict)
    assert [wants_second_opinion(doubt(reason=reason)) for reason in ("unsure", "unknown", "dark")] == [
        True,
        False,
        False,
    ]
