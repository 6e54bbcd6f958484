import json

import cv2
import numpy as np
import pytest
import torch
from django.core.management import call_command
from safetensors.torch import save_file
from timm import create_model

from tests.videos import scene
from vision.boxes import Detections
from vision.detection.adaptation import adapt
from vision.detection.detector import SHIPPED_PEOPLE_MODEL, Detector
from vision.detection.fitting import fit_people
from vision.detection.loss import detection_loss
from vision.detection.network import RecNetwork
from vision.detection.spec import Architecture, DetectorSpec
from vision.errors import InputError
from vision.labels.dataset import Sample
from vision.training.budget import Budget, Cancelled


def test_the_loss_teaches_a_new_network_where_a_box_is():
    torch.manual_seed(0)
    architecture = Architecture(backbone="test_resnet", width=16)
    network = RecNetwork(DetectorSpec(architecture=architecture, classes=("a",), anchors_wh=[[[16, 16]]] * 3))
    images, truth = torch.zeros(2, 3, 64, 64), torch.tensor([[10.0, 20, 30, 56, 0, 0]])
    images[0, :, 20:56, 10:30] = 255
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(60):
        prediction = network.decode(network(images))
        optimiser.zero_grad()
        detection_loss(prediction, truth, network.log_anchors).backward()
        optimiser.step()
    assert prediction.xyxy[0, prediction.logits[0].argmax()].tolist() == pytest.approx([10, 20, 30, 56], abs=3)
    assert prediction.logits[0].max() > 0 > prediction.logits[1].max()


def test_adapt_resumes_from_its_labels_and_writes_a_model_whose_onnx_matches_torch(tmp_path):
    (tmp_path / "frames").mkdir()
    for number in range(12):
        image = scene()
        image[40:120, 20 * number : 20 * number + 30] = 255
        cv2.imwrite(str(tmp_path / "frames" / f"{number}.jpg"), image)
    asked = []

    def teacher(image):
        asked.append(image)
        return Detections(np.array([[10.0, 40, 40, 120]]), np.ones(1), np.zeros(1, int))

    def cancel(status):
        if status.stage == "training":
            raise Cancelled

    def run(budget):
        return adapt(tmp_path / "frames", tmp_path / "model", budget, lambda: teacher, SHIPPED_PEOPLE_MODEL, list)

    with pytest.raises(Cancelled):
        run(Budget(3600, cancel, most_steps=2))
    report = run(Budget(3600, most_steps=2))

    assert report["labels"] == {"by": "model-labelled", "frames": len(asked), "people": 12}
    assert report["onnx_against_torch"]["box_px"] < 0.05
    assert report["onnx_against_torch"]["score"] < 1e-4
    assert not list((tmp_path / "model").rglob("*.jpg"))
    assert len(Detector(tmp_path / "model").detect(np.zeros((90, 500, 3), np.uint8), 0.0))


def test_an_empty_night_teaches_nothing(tmp_path):
    night = [Sample(tmp_path / f"{number}.jpg", np.zeros((0, 4)), np.zeros(0, int)) for number in range(200)]
    with pytest.raises(InputError, match="only 0 times"):
        fit_people(night, tmp_path / "model", Budget(60))


def test_train_gestures_writes_a_dense_network_with_its_threshold_and_curve(tmp_path, monkeypatch):
    (tmp_path / "set").mkdir()
    for number in range(5):
        cv2.imwrite(str(tmp_path / "set" / f"{number}.jpg"), scene(number))
        (tmp_path / "set" / f"{number}.txt").write_text(f"{number % 2} 0.5 0.5 0.2 0.3")
    options = ["--out", tmp_path / "model", "--minutes", "0.01", "--backbone", "test_resnet", "--dense"]
    weights = tmp_path / "timm/test_resnet.r160_in1k/model.safetensors"
    weights.parent.mkdir(parents=True)
    save_file(create_model("test_resnet").state_dict(), weights)
    monkeypatch.setenv("TWIN_DOWNLOADS", str(tmp_path))
    call_command("train", "gestures", tmp_path / "set", *options)
    report, spec = json.loads((tmp_path / "model" / "report.json").read_text()), Detector(tmp_path / "model").spec
    assert (spec.architecture.dense, spec.min_score) == (True, report["min_score"])
    assert (report["scored_on"], len(report["curve"])) == ("test", 19)
    assert report["onnx_against_torch"]["score"] < 1e-4
