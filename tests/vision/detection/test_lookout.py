from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from vision.boxes import Detections
from vision.detection.lookout import RECHECK_EVERY_S, Lookout
from vision.detection.patches import Sheet

SIZE_WH = (480, 320)


class RedFinder:
    """Finds each red blob, and notes the share of a picture that it was given."""

    def __init__(self, foreign=False):
        self.spec = SimpleNamespace(foreign=foreign)
        self.shares, self.blind = [], False

    def candidates(self, pixels, min_score):
        self.shares.append(pixels[..., 0].size / np.prod(SIZE_WH))
        red = (pixels[..., 2].astype(int) - pixels[..., 0] > 40) & (not self.blind)
        xywh = cv2.connectedComponentsWithStats(red.view(np.uint8), connectivity=4)[2][1:, :4].astype(float)
        xywh[:, 2:] += xywh[:, :2]
        return Detections(xywh, np.full(len(xywh), 0.9), np.zeros(len(xywh), int))


def picture(*boxes, red=200, seed=0):
    pixels = np.full((*SIZE_WH[::-1], 3), 100, np.uint8)
    for x1, y1, x2, y2 in boxes:
        pixels[y1:y2, x1:x2, 2] = red
    return pixels + np.random.default_rng(seed).integers(0, 9, (*SIZE_WH[::-1], 1), np.uint8)


def watcher(finder):
    lookout = Lookout(0.1)

    def search(pixels, time):
        return sorted(map(tuple, lookout.search(finder, pixels, SIZE_WH, time).xyxy.round().tolist()))

    return search


STANDING = (300, 100, 320, 160)


def test_someone_who_stands_still_stays_found_and_is_rechecked():
    search = watcher(finder := RedFinder())
    for number in range(50):
        assert search(picture(STANDING, seed=number), number / 5) == [STANDING]
    assert finder.shares.count(1) == 10 / RECHECK_EVERY_S
    assert sum(finder.shares) < 5.2


@pytest.mark.parametrize("seed", range(8))
def test_searching_parts_finds_what_searching_everything_does(seed):
    random, search = np.random.default_rng(seed), watcher(finder := RedFinder())
    places = np.column_stack([np.arange(5) * 90 + 10, random.integers(0, 260, 5)])
    for number in range(30):
        places[:, 1] = (places[:, 1] + random.integers(-25, 26, 5) * (random.random(5) < 0.5)).clip(0, 260)
        there = places[random.random(5) < 0.9].tolist()
        boxes = [(x, y, x + 20 + 15 * (seed % 4), y + 60) for x, y in there]
        assert search(picture(*boxes, seed=number), number / 5) == boxes
    assert np.mean(finder.shares) < 0.7


def test_someone_who_fades_in_too_slowly_for_any_one_frame_is_found_before_the_recheck():
    search = watcher(RedFinder())
    assert [search(picture(STANDING, red=100 + 7 * number), number / 5) for number in range(9)][-1] == [STANDING]


def test_one_slip_of_the_detector_does_not_stand_until_the_next_recheck():
    search = watcher(finder := RedFinder())
    for number in range(10):
        search(picture(STANDING), number / 5)
    finder.blind = True
    assert search(picture(STANDING), 2.0) == []
    finder.blind = False
    assert search(picture(STANDING), 2.2) == [STANDING]


def test_a_network_that_needs_whole_pictures_gets_them_and_a_new_one_starts_afresh():
    lookout, first, second = Lookout(0.1), RedFinder(foreign=True), RedFinder()
    for number, pixels in enumerate([picture(), picture(), picture(STANDING)]):
        found = lookout.search(first, pixels, (960, 640), number / 5)
    assert (first.shares, found.xyxy.round().tolist()) == ([1, 1], [[600, 200, 640, 320]])
    lookout.search(second, pixels, (960, 640), 0.6)
    assert second.shares == [1]


@pytest.mark.parametrize("seed", range(10))
def test_no_part_of_a_sheet_covers_another(seed):
    random = np.random.default_rng(seed)
    parts = np.array([[60 * number, 0, *random.integers(8, (60, 300))] for number in range(random.integers(1, 9))])
    pixels = np.repeat(np.arange(8, dtype=np.uint8), 60)[None, :, None] + np.zeros((320, 1, 3), np.uint8)
    sheet = Sheet(parts).cut_from(pixels)
    assert [(sheet[..., 0] == number).sum() for number in range(len(parts))] == parts[:, 2:].prod(axis=1).tolist()
    assert sheet.shape[0] % 32 == sheet.shape[1] % 32 == 0
