from pathlib import Path

import cv2
import numpy as np
import pytest
import torch

from vision.boxes import Detections
from vision.detection.anchors import choose_shapes, cross_with_areas
from vision.detection.crops import CropMaker, Pictures
from vision.detection.evaluation import average_precision
from vision.detection.mending import merge
from vision.detection.network import RecNetwork
from vision.detection.spec import Architecture, DetectorSpec
from vision.labels.dataset import Sample


def sample(*xyxy, path=Path("a.png")):
    return Sample(path, np.array(xyxy, np.float32).reshape(-1, 4), np.zeros(len(xyxy), int))


def found(*xyxy):
    return Detections(np.array(xyxy, float), np.linspace(0.99, 0.9, len(xyxy)), np.zeros(len(xyxy), int))


def test_k_is_where_the_mean_iou_flattens_unless_chosen():
    random = np.random.default_rng(0)
    ratios = random.choice([0.4, 1.0, 2.0], 600) * np.exp(random.normal(0, 0.04, 600))
    sizes_wh = 80 * np.column_stack([np.sqrt(ratios), 1 / np.sqrt(ratios)])
    shapes = choose_shapes(sizes_wh)
    assert shapes.ratios == pytest.approx([0.4, 1.0, 2.0], rel=0.03)
    assert len(choose_shapes(sizes_wh, 5).ratios) == 5
    areas = np.prod(cross_with_areas(shapes.ratios, sizes_wh, 3), axis=2)
    assert areas[:, 0] == pytest.approx([1600, 6400, 25600], rel=0.1)


@pytest.mark.parametrize(
    ("backbone", "merges", "squeeze_excite"),
    [
        ("mobilenetv3_large_100", 0, False),
        ("mobilenetv3_large_100", 3, True),
        ("resnet18", 2, True),
        ("resnet18", 1, False),
    ],
)
def test_backbone_pyramid_depth_and_se_are_settings(backbone, merges, squeeze_excite):
    architecture = Architecture(backbone=backbone, merges=merges, squeeze_excite=squeeze_excite)
    anchors_wh = [[[10, 20]]] * (merges + 1)
    network = RecNetwork(DetectorSpec(architecture=architecture, classes=("a", "b"), anchors_wh=anchors_wh)).eval()
    prediction = network.decode(network(torch.zeros(1, 3, 64, 96)))
    assert prediction.logits.shape == (1, sum(6 * 4**level for level in range(merges + 1)), 2)
    assert (
        any("SqueezeExcite" in type(part).__name__ or "SE" in type(part).__name__ for part in network.modules())
        == squeeze_excite
    )


def test_boxes_follow_their_object_through_every_augmentation(tmp_path, monkeypatch):
    image = np.zeros((200, 300, 3), np.uint8)
    cv2.ellipse(image, (100, 90), (20, 50), 0, 0, 360, (255, 255, 255), -1)
    cv2.imwrite(str(tmp_path / "a.png"), image)
    maker = CropMaker(np.random.default_rng(1), Pictures())
    monkeypatch.setattr(maker, "_recolour", lambda tile: tile)
    monkeypatch.setattr(maker, "_occlude", lambda *_: None)
    shares = []
    for _ in range(20):
        crop, boxes = maker.crop([sample([80, 40, 120, 140], path=tmp_path / "a.png")], 320)
        shares += [(crop[y1:y2, x1:x2] > 128).mean() for x1, y1, x2, y2, _ in boxes.round().astype(int)]
    assert np.median(shares) == pytest.approx(np.pi / 4, abs=0.06)
    assert min(shares) > 0.3


def test_mending_adds_the_missed_splits_groups_and_keeps_what_the_teacher_overlooks():
    small, group, pair, missed = [0, 0, 4, 9], [50, 0, 150, 60], [[52, 2, 72, 58], [120, 2, 140, 58]], [200, 0, 220, 50]
    assert merge(sample(small, group), found(*pair, missed)).xyxy.tolist() == [small, *pair, missed]


def test_average_precision_falls_with_a_miss():
    truth = [sample([0, 0, 10, 20], [50, 0, 60, 20])]
    assert average_precision(truth, [found([0, 0, 10, 20], [50, 0, 60, 20])])["ap50"] == 1
    assert average_precision(truth, [found([0, 0, 10, 20])])["ap50"] == pytest.approx(0.5, abs=0.01)
