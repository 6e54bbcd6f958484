import cv2
import numpy as np
import pytest

from tests.videos import noisy, scene, write_video
from vision.edge.health import Health
from vision.video.decoding import decode, opened

SIZE = (448, 320)
FLOOR = scene(size_wh=SIZE)


def statuses(images, reference=None, fps=2):
    health = Health(reference)
    return [health.judge(image, number / fps) for number, image in enumerate(images)]


def after(change):
    """Two good seconds, then five with the change."""
    return statuses(noisy(FLOOR if number < 4 else change(FLOOR), number) for number in range(14))


def shifted(image, px):
    return cv2.warpAffine(image, np.float32([[1, 0, px], [0, 1, 0]]), SIZE, borderMode=cv2.BORDER_REFLECT)


def covered(image, share):
    image = image.copy()
    image[:, : int(share * SIZE[0])] = 90
    return image


def with_clock(image):
    return cv2.putText(image.copy(), "2027-01-04 08:15:42", (20, 40), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255,) * 3, 2)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda image: image // 2, "ok"),
        (lambda image: shifted(image, 2), "ok"),
        (lambda image: covered(image, 0.1), "ok"),
        (lambda image: image // 12, "dark"),
        (lambda image: covered(image, 1), "blocked"),
        (lambda image: covered(image, 0.5), "blocked"),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 20), "blocked"),
        (lambda image: shifted(image, 10), "moved"),
        (lambda image: scene(1, SIZE), "moved"),
    ],
)
def test_a_change_of_picture_is_judged_within_five_seconds(change, status):
    judged = after(change)
    assert judged[:4] == ["ok"] * 4
    assert judged[-4:] == [status] * 4


def test_a_printed_clock_does_not_hide_that_the_camera_turned():
    images = [with_clock(noisy(shifted(FLOOR, 0 if number < 2 else 30), number)) for number in range(8)]
    assert statuses(images)[-1] == "moved"


def test_slow_creep_adds_up():
    assert statuses((noisy(shifted(FLOOR, number), number) for number in range(12)), fps=1)[-1] == "moved"


def test_a_camera_moved_while_the_edge_was_off_is_noticed_and_clears_when_put_back():
    images = [noisy(shifted(FLOOR, 25 if number < 6 else 0), number) for number in range(10)]
    judged = statuses(images, reference=cv2.resize(FLOOR, (1344, 960)))
    assert (judged[5], judged[-1]) == ("moved", "ok")


@pytest.mark.parametrize(("live", "status"), [(True, "ok"), (False, "frozen")])
def test_an_empty_room_is_told_from_a_frozen_picture_through_a_codec(tmp_path, live, status):
    path = str(write_video(tmp_path / "a.mp4", [noisy(FLOOR, number * live) for number in range(40)], fps=5))
    with opened(path) as container:
        judged = statuses((frame.render(SIZE) for frame in decode(container, path)), fps=5)
    assert judged[-1] == status


def test_a_close_up_may_change_wholly_but_not_freeze():
    health = Health(close_up=True)
    assert {health.judge(noisy(scene(time // 10), time), time) for time in range(40)} == {"ok"}
    assert [health.judge(scene(9), time) for time in (40, 44)] == ["ok", "frozen"]
