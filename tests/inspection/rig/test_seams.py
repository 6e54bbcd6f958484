"""Two pictures 200 mm wide at 1 mm a pixel, the second starting at 150 mm."""

import pytest

from inspection.quality.scans import Tile
from inspection.rig.seams import reconciled
from vision.inspection.results import Result


def tile(left, *defects, verdict="fail", reason=""):
    result = Result.model_construct(
        verdict=verdict,
        reason=reason,
        label=defects[0][2] if defects else "good",
        confidence=0.99,
        scores={},
        boxes=[(x1 - left, 80, x2 - left, 110, 0.8) for x1, x2, _ in defects],
        labels=[label for *_, label in defects],
        image_size=(200, 200),
    )
    return Tile(picture="", result=result, model="", origin_mm=(left, 0), mm_per_px=1)


def spans(tiles):
    return [(x1, x2, label) for each in reconciled(tiles) for x1, _, x2, _, _, label in each.defects_mm]


def test_a_piece_under_another_name_gives_way_to_the_view_of_the_whole():
    assert spans([tile(0, (190, 200, "inclusion")), tile(150, (190, 220, "patches"))]) == [(190, 220, "patches")]


def test_a_defect_that_no_picture_has_whole_keeps_all_its_length_under_one_name():
    tiles = [tile(0, (120, 200, "inclusion")), tile(150, (150, 300, "scratches"))]
    assert spans(tiles) == [(120, 200, "scratches"), (150, 300, "scratches")]


def test_defects_that_lie_apart_or_in_one_picture_are_left_alone():
    first, second = [(20, 60, "patches"), (40, 50, "scratches"), (160, 170, "patches")], [(175, 185, "inclusion")]
    assert spans([tile(0, *first), tile(150, *second)]) == first + second


@pytest.mark.parametrize(
    ("reason", "more", "verdict"),
    [("unknown", [], "fail"), ("blurred", [], "review"), ("unknown", [(30, 60, "anomaly")], "review")],
)
def test_a_doubt_is_settled_only_when_a_neighbour_explains_all_of_it(reason, more, verdict):
    doubtful = tile(0, (190, 200, "anomaly"), *more, verdict="review", reason=reason)
    assert reconciled([doubtful, tile(150, (190, 220, "patches"))])[0].result.verdict == verdict


def test_a_scan_without_pictures_or_defects_is_left_as_it_is():
    good = tile(0, verdict="pass")
    assert (reconciled([]), reconciled([good])) == ([], [good])
