import cv2
import numpy as np
import pytest

from simulator.steel import KINDS, Defect, steel_picture
from tests.videos import scene
from vision.errors import InputError
from vision.images import find_pictures
from vision.inspection.inspector import Inspector
from vision.inspection.pictures import read_picture
from vision.inspection.results import Result, Thresholds, heat_png
from vision.inspection.spec import SHIPPED_DEFECTS_MODEL

GOOD = steel_picture(1)
BAD_PICTURES = {
    "blurred": cv2.GaussianBlur(GOOD, (0, 0), 4),
    "dark": GOOD // 10,
    "blank": np.full_like(GOOD, 255),
}


def centre(box):
    return np.reshape(box[:4], (2, 2)).mean(axis=0)


def test_good_steel_passes_without_boxes(inspector):
    results = [inspector.inspect(steel_picture(seed)) for seed in range(10)]
    assert sum(result.verdict == "pass" and not result.boxes for result in results) >= 9


@pytest.mark.parametrize("kind", KINDS)
def test_a_known_defect_fails_with_its_name_its_place_and_a_heat_map(inspector, kind):
    result = inspector.inspect(steel_picture(2, defects=[Defect(kind, 180, 70, 56)]))
    assert (result.verdict, result.label, result.labels) == ("fail", kind, [kind])
    assert result.anomaly > 1
    assert centre(result.boxes[0]) == pytest.approx([180, 70], abs=8)
    overlay = cv2.imdecode(np.frombuffer(heat_png(result.heat), np.uint8), cv2.IMREAD_UNCHANGED)
    assert overlay[70 // 8, 180 // 8, 3] > 100
    assert np.median(overlay[..., 3]) < 10
    assert Result.model_validate_json(result.model_dump_json()).boxes == result.boxes


def test_a_new_kind_of_defect_goes_to_review_with_a_box(inspector):
    result = inspector.inspect(cv2.putText(GOOD.copy(), "X7", (60, 150), cv2.FONT_HERSHEY_SIMPLEX, 2, (20, 20, 230), 4))
    assert (result.verdict, result.reason, set(result.labels)) == ("review", "unknown", {"anomaly"})


@pytest.mark.parametrize("reason", BAD_PICTURES)
def test_a_picture_that_is_no_evidence_goes_to_review_however_lax_the_thresholds(inspector, reason):
    result = inspector.inspect(BAD_PICTURES[reason], Thresholds(min_confidence=0, max_anomaly=1000))
    assert (result.verdict, result.reason) == ("review", reason)


def test_the_thresholds_decide(inspector):
    assert inspector.inspect(GOOD).verdict == "pass"
    assert inspector.inspect(GOOD, Thresholds(max_anomaly=0.01)).reason == "unknown"
    assert inspector.inspect(GOOD, Thresholds(min_confidence=1)).reason == "unsure"


def test_a_plate_shows_each_defect_once_even_where_tiles_meet(inspector):
    defects = [Defect("inclusion", 90, 60, 30), Defect("scratches", 230, 210, 60), Defect("patches", 600, 330, 50)]
    result = inspector.inspect(steel_picture(5, (700, 420), defects))
    assert (result.verdict, result.tiles, result.heat.shape) == ("fail", 8, (53, 88))
    found = np.array([centre(box) for box in sorted(result.boxes)])
    assert found == pytest.approx(np.array([centre(defect.box) for defect in defects]), abs=8)


def test_a_strip_does_not_pass_while_part_of_it_is_unseen(inspector):
    strip = steel_picture(6, (256, 700))
    assert inspector.inspect(strip).verdict == "pass"
    strip[-260:] = 0
    assert inspector.inspect(strip).verdict != "pass"


def test_a_failure_does_not_hide_a_tile_that_is_unseen(inspector):
    strip = steel_picture(6, (256, 700), [Defect("patches", 180, 70, 56)])
    strip[-260:] = 0
    result = inspector.inspect(strip)
    assert (result.verdict, result.reason) == ("fail", "") and result.doubt in ("dark", "blank")


def test_the_shipped_model_passes_nothing_and_reviews_what_it_does_not_know():
    shipped = Inspector()
    results = [
        shipped.inspect(image) for image in (GOOD, scene(size_wh=(320, 240)), GOOD[:32, :32], *BAD_PICTURES.values())
    ]
    assert {(result.verdict, result.anomaly) for result in results} == {("review", None)}
    assert sum(path.stat().st_size for path in SHIPPED_DEFECTS_MODEL.rglob("*")) < 15e6


def test_the_shipped_model_names_and_boxes_real_defects(data):
    shipped, paths = Inspector(), find_pictures(data / "neu")[::80]
    results = [shipped.inspect(read_picture(path)) for path in paths]
    assert [result.label for result in results] == [path.stem.rpartition("_")[0] for path in paths]
    assert np.mean([result.verdict == "fail" and result.label in result.labels for result in results]) > 0.75


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="not the folder of an inspection model"):
        Inspector(tmp_path)
