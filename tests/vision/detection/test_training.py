import json
from itertools import count

import cv2
import numpy as np
import pytest
import torch
from django.core.management import call_command

from tests.videos import scene
from vision.detection.detector import Detector
from vision.detection.loss import detection_loss
from vision.detection.network import RecNetwork
from vision.detection.spec import Architecture, DetectorSpec
from vision.errors import InputError
from vision.training.loop import Training


def fit_line(checkpoint, steps, *, stop_after=None, inputs=1):
    """One step a second, on a clock of its own."""
    torch.manual_seed(0)
    network = torch.nn.Linear(inputs, 1)
    training = Training(network, {"": 0.05}, checkpoint)
    x = torch.linspace(-1, 1, 20)[:, None]

    def report(progress):
        if progress.step == stop_after:
            raise KeyboardInterrupt

    training.run(lambda share: (network(x) - 3 * x).square().mean(), steps, report, count().__next__)
    return training


def test_an_interrupted_run_resumes_to_the_same_result(tmp_path):
    whole = fit_line(tmp_path / "a", 250)
    with pytest.raises(KeyboardInterrupt):
        fit_line(tmp_path / "b", 250, stop_after=130)
    assert Training(torch.nn.Linear(1, 1), {"": 0.05}, tmp_path / "b").progress.step == 100
    resumed = fit_line(tmp_path / "b", 250)
    assert resumed.average.weight.item() == pytest.approx(whole.average.weight.item(), abs=1e-5)
    assert whole.average.weight.item() == pytest.approx(3, abs=0.3)
    with pytest.raises(InputError, match="other settings"):
        fit_line(tmp_path / "b", 250, inputs=2)


def test_the_loss_teaches_a_new_network_where_a_box_is():
    torch.manual_seed(0)
    architecture = Architecture(backbone="test_resnet", width=16)
    network = RecNetwork(DetectorSpec(architecture=architecture, classes=("a",), anchors_wh=[[[16, 16]]] * 3))
    images, truth = torch.zeros(2, 3, 64, 64), torch.tensor([[10.0, 20, 30, 56, 0]])
    images[0, :, 20:56, 10:30] = 255
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(60):
        prediction = network.decode(network(images))
        optimiser.zero_grad()
        detection_loss(prediction, [truth, truth[:0]], network.log_anchors).backward()
        optimiser.step()
    assert prediction.xyxy[0, prediction.logits[0].argmax()].tolist() == pytest.approx([10, 20, 30, 56], abs=3)
    assert prediction.logits[0].max() > 0 > prediction.logits[1].max()


def test_train_writes_a_model_whose_onnx_matches_torch(tmp_path):
    (tmp_path / "set").mkdir()
    for number in range(3):
        cv2.imwrite(str(tmp_path / "set" / f"{number}.jpg"), scene(number))
        (tmp_path / "set" / f"{number}.txt").write_text("0 0.5 0.5 0.1 0.3")
    call_command("train", "people", tmp_path / "set", out=tmp_path / "model", minutes=0.01)
    report = json.loads((tmp_path / "model" / "report.json").read_text())
    assert report["steps"] >= 1
    assert report["onnx_against_torch"]["box_px"] < 0.05
    assert report["onnx_against_torch"]["score"] < 1e-4
    assert len(Detector(tmp_path / "model").detect(np.zeros((90, 500, 3), np.uint8), 0.0))
