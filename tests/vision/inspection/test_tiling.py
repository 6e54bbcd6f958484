import numpy as np
import pytest

from vision.inspection.surface import spots
from vision.inspection.tiling import merge_boxes, stitch, tiles
from vision.inspection.trade_off import trade_off


@pytest.mark.parametrize("seed", range(20))
def test_tiles_cover_every_pixel_at_full_size_and_overlap(seed):
    width, height, tile_px = np.random.default_rng(seed).integers([32, 32, 64], [2000, 900, 400]).tolist()
    parts, seen = tiles((width, height), tile_px), np.zeros((height, width), int)
    for tile in parts:
        tile.cut(seen)[:] += 1
        assert tile.cut(seen).shape == (tile.bottom - tile.top, tile.right - tile.left)
        assert max(tile.cut(seen).shape) <= 1.3 * tile_px
    assert seen.min() == 1
    lefts = sorted({tile.left for tile in parts})
    assert np.diff(lefts).max(initial=0) <= 0.8 * tile_px + 1
    assert stitch((width, height), parts, [np.ones((5, 5))] * len(parts)).min() == 1


def test_pieces_of_one_defect_become_one_box_and_other_defects_stay_apart():
    pieces = {
        (0, 0, 10, 50, 0.5): "scratches",
        (0, 90, 12, 140, 0.9): "anomaly",
        (2, 40, 10, 100, 0.7): "scratches",
        (100, 0, 120, 20, 0.6): "patches",
        (110, 10, 130, 30, 0.4): "inclusion",
    }
    boxes, labels = merge_boxes(np.array([*pieces]), [*pieces.values()])
    assert dict(zip(labels, boxes.tolist(), strict=True)) == {
        "scratches": [0, 0, 12, 140, 0.9],
        "patches": [100, 0, 120, 20, 0.6],
        "inclusion": [110, 10, 130, 30, 0.4],
    }


def test_a_gap_joins_pieces_that_nearly_touch():
    boxes = np.array([[0, 0, 10, 10, 1], [13, 0, 20, 10, 1]])
    assert [len(merge_boxes(boxes, ["a", "a"], gap)[1]) for gap in (2, 4)] == [2, 1]
    assert merge_boxes(np.zeros((0, 5)), [])[1] == []


def test_the_curve_trades_reviews_of_good_parts_for_escapes():
    curve = trade_off([0.2, 0.6, 0.9, 1.3], [0.8, 1.5, 2.0, 3.0, 4.0])
    assert {"max_anomaly": 1.0, "good_reviewed": 0.25, "defects_passed": 0.2} in curve
    assert (np.diff([point["good_reviewed"] for point in curve]) <= 0).all()
    assert (np.diff([point["defects_passed"] for point in curve]) >= 0).all()
    assert {point["defects_passed"] for point in trade_off([0.5], [])} == {None}


def test_a_faint_spot_is_boxed_beside_a_strong_one_and_a_shoulder_is_not():
    heat = np.full((30, 30), 0.3, np.float32)
    heat[4:9, 4:9], heat[6, 6], heat[8, 8] = 4, 6, 5
    heat[20:23, 20:23], heat[21, 21] = 1.2, 1.4
    assert spots(heat, 1.0)[:, :4].tolist() == [[34, 34, 66, 66], [162, 162, 178, 178]]
    assert len(spots(heat, 2.0)) == 1
