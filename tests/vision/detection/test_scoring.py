from pathlib import Path

import numpy as np
import pytest

from vision.boxes import Detections
from vision.detection.evaluation import Tally, tally
from vision.detection.gestures import choose_threshold, three_parts
from vision.labels.dataset import Sample


def sample(name, held_out=False):
    return Sample(Path(name), np.array([[0.0, 0, 10, 10], [20, 0, 30, 10]]), np.array([0, 1]), held_out)


def test_a_box_is_found_once_and_only_under_its_own_class():
    xyxy = np.array([[0.0, 0, 10, 8], [0, 0, 10, 10], [20, 0, 30, 10], [20, 0, 30, 10]])
    found = Detections(xyxy, np.array([0.9, 0.8, 0.7, 0.2]), np.array([0, 0, 0, 1]))
    assert tally([sample("a")], [found], 0.5) == Tally(hits=1, true=2, found=3, mean_iou=pytest.approx(0.8))
    assert tally([sample("a")], [found], 0.1).recall == 1


def test_the_threshold_has_the_best_recall_on_the_plateau_of_precision():
    counts = {0.2: (98, 140), 0.4: (90, 96), 0.6: (80, 84), 0.9: (3, 3)}
    assert choose_threshold({score: Tally(hits, 100, found, 0.8) for score, (hits, found) in counts.items()}) == 0.4


def test_pictures_with_no_split_are_split_six_two_two():
    parts = three_parts([sample(f"{number}.jpg") for number in range(50)])
    assert [len(part) for part in parts] == [30, 10, 10]
    assert len({each.path for part in parts for each in part}) == 50


@pytest.mark.parametrize("folders", [("train", "valid", "test"), ("train", "test")])
def test_a_sets_own_test_pictures_are_neither_learned_nor_used_to_choose(folders):
    samples = [sample(f"set/{folder}/images/{n}.jpg", folder != "train") for folder in folders for n in range(10)]
    learning, validation, test = three_parts(samples)
    assert [each.path for each in test] == [each.path for each in samples[-10:]]
    assert validation
    assert len(learning) + len(validation) == len(samples) - 10
