import cv2
import numpy as np

from vision.detection.crops import Pictures
from vision.detection.variety import most_varied, novelty, thumbnail
from vision.detection.windows import Augmentation, WindowMaker
from vision.labels.dataset import Sample


def picture(left):
    image = np.full((240, 320, 3), 20, np.uint8)
    image[60:160, left : left + 40] = 250
    return image


def test_a_box_stays_on_its_object_through_every_turn_and_zoom(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), picture(200))
    sample = Sample(tmp_path / "a.png", np.array([[200.0, 60, 240, 160]]), np.array([3]))
    changes = Augmentation(zoom=1.6, upside_down=0.5, quarter_turn=0.5, grey_world=0.5, blur=0, noise=0)
    maker, lying = WindowMaker(np.random.default_rng(0), Pictures(), 256 * 192, changes), []
    for _ in range(100):
        window, boxes = maker.crop([sample], 160)
        for x1, y1, x2, y2, class_id in boxes:
            left, top, width, height = cv2.boundingRect((window[..., 0] > 110).astype(np.uint8))
            assert np.allclose([x1, y1, x2, y2, class_id], [left, top, left + width, top + height, 3], atol=1.6)
            lying.append(width > height)
    assert 20 < sum(lying) < len(lying) - 20


def test_an_empty_night_gives_one_frame_however_long_it_is():
    noise = np.random.default_rng(0).integers(0, 12, (50, 240, 320, 3), np.uint8)
    frames = [thumbnail(each) for each in (*noise, picture(20), picture(20), picture(200))]
    assert sorted(most_varied(frames, 10)) == [0, 50, 52]
    assert novelty(frames[1], frames[:1]) == 0 < novelty(frames[52], frames[:52])
