import cv2
import numpy as np
import pytest

from simulator.benches.furniture import backdrop
from simulator.benches.pictures import draw
from simulator.benches.scripts import ASSEMBLY, Script
from simulator.benches.worker import posture_at
from vision.actions.pose import PoseTracker
from vision.actions.sight import WHOLE, Eyes, Sight, View
from vision.actions.skeleton import NECK, WRISTS
from vision.actions.views import judge_sight
from vision.downloads.pose import BODY, FOLDER_VARIABLE, model_bytes
from vision.errors import InputError
from vision.images import resize
from vision.video.frames import Frame

SCRIPT = Script.parse("simulator:assembly-bench/take-part")
UPPER_BODY = [*range(8), *range(14, 18)]


@pytest.fixture
def blazepose():
    try:
        model_bytes(BODY)
    except InputError as error:
        pytest.skip(str(error))


def shot(time):
    posture = posture_at(SCRIPT, time)
    return draw(ASSEMBLY, posture)[0], posture.xy


def view_of(image):
    frame = Frame(0.0, image.shape[1::-1], lambda size_wh: resize(image, size_wh))
    view = View.of(frame, WHOLE)
    return judge_sight(Eyes().see(frame, view), len(view.image))


def test_joints_come_in_openpose_order_and_follow_a_picture_that_turns(blazepose):
    tracker = PoseTracker()
    for step in range(8):
        image, xy = shot(1.5 + step / 10)
        turn = cv2.getRotationMatrix2D((240, 180), 8 * step, 1)
        joints = tracker.follow(cv2.warpAffine(image, turn, (480, 360), borderMode=cv2.BORDER_REPLICATE), step / 10)
        errors = np.linalg.norm(joints[:, :2] - (xy @ turn[:, :2].T + turn[:, 2]), axis=1)
        assert errors[UPPER_BODY].mean() < 15


def test_the_worker_is_followed_and_not_someone_further_off(blazepose):
    image, xy = shot(1)
    image[20:140, :100] = cv2.resize(image[30:270, 140:340], (100, 120))
    assert PoseTracker().follow(image, 0)[NECK, :2] == pytest.approx(xy[NECK], abs=15)


def test_hand_joints_are_placed_at_their_own_wrists(blazepose):
    image, xy = shot(1)
    joints = PoseTracker(hands=True).follow(image, 0)
    assert joints.shape == (60, 3)
    assert joints[[18, 39], :2] == pytest.approx(xy[WRISTS], abs=30)


def test_the_view_check_tells_a_good_view_from_a_far_one_and_an_empty_one(blazepose):
    image, _ = shot(1)
    assert view_of(image) == "good"
    assert view_of(cv2.resize(image, None, fx=0.33, fy=0.33, interpolation=cv2.INTER_AREA)) == "far"
    assert view_of(backdrop(ASSEMBLY)) == "nobody"


@pytest.mark.parametrize(
    ("pitch_deg", "hidden", "verdict"), [(30, [], "good"), (70, [], "steep"), (0, [3, 4, 7], "unclear")]
)
def test_a_view_from_above_or_without_arms_is_warned_of(pitch_deg, hidden, verdict):
    joints = np.column_stack([shot(1)[1] * (1, np.cos(np.radians(pitch_deg))) / 360, np.ones(18)])
    joints[hidden] = 0
    assert judge_sight(Sight(joints), 360) == verdict


def test_a_missing_or_altered_pose_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=rf"{BODY} is missing from {tmp_path}.*download_models"):
        PoseTracker().follow(shot(1)[0], 0)
    (tmp_path / BODY).write_bytes(b"something else")
    with pytest.raises(InputError, match=f"{BODY}: damaged"):
        model_bytes(BODY)
