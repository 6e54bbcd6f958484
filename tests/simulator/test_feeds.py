import threading
import time
from itertools import islice

import numpy as np
import pytest

from simulator.feeds import Stage, demo_source, open_feed
from simulator.hall import CLOSE_UPS, demo_plan
from simulator.renderer import Renderer
from vision.errors import InputError


def test_a_feed_gives_boxes_in_real_time_and_a_picture_on_request():
    began = time.time()
    frames = list(islice(open_feed("simulator:roof-a3", 10, threading.Event()), 4))
    assert began + 0.29 <= frames[-1].time <= time.time()
    assert all(frame.boxes for frame in frames)
    assert frames[0].render((272, 176)).shape == (176, 272, 3)


def test_four_cameras_leave_their_people_to_the_detector():
    frames = [next(open_feed(demo_source(camera.slug), 30, threading.Event())) for camera in demo_plan().cameras]
    assert sum(frame.boxes is None for frame in frames) == 4


def test_people_are_large_enough_for_the_detector_in_those_cameras():
    stage = Stage()
    for slug in CLOSE_UPS:
        renderer = Renderer(stage.scenery, demo_plan().camera(slug).model())
        boxes = np.concatenate([renderer.labelled(stage.world.at(time), (496, 320))[1] for time in range(0, 300, 20)])
        uncut = boxes[((boxes > 0) & (boxes < (496, 320, 496, 320))).all(axis=1)]
        assert (uncut[:, 2:] - uncut[:, :2]).max(axis=1).min() >= 20, slug


def test_a_feed_ends_when_told_to():
    stop = threading.Event()
    frames = open_feed("simulator:roof-b2", 5, stop)
    next(frames)
    stop.set()
    assert list(frames) == []


def test_an_unknown_camera_is_refused_with_the_names_of_the_real_ones():
    with pytest.raises(InputError, match=r"no camera “attic”.*roof-b2"):
        next(open_feed("simulator:attic", 5, threading.Event()))
