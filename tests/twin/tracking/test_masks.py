"""Whom a mask must not hide. No picture helps here: this is the tracker alone."""

import math

import numpy as np
import pytest

from simulator.bodies import Activity
from tests.films import COAT, Shot, walk
from tests.scenes import ABOVE, EAST, WEST, counts, floor
from twin.engine import Engine
from twin.tracking.masks import Mask


class Masked:
    def __init__(self, *cameras, fps=5):
        self.plan, self.fps, self.now = floor(*cameras), fps, 0.0
        self.engine = Engine(self.plan)

    def mask(self, camera, until=math.inf, clear_before=-math.inf):
        (box,) = next(boxes for n in range(9) if (boxes := Shot(self.plan, camera.slug, [], [COAT], n).boxes))
        return Mask(camera.slug, tuple(np.divide(box[:4], camera.image_size * 2)), until, clear_before)

    def run(self, seconds, people=(), activity=Activity.STAND):
        ticks = []
        for _ in range(round(seconds * self.fps)):
            self.now += 1 / self.fps
            places = [each(self.now) if callable(each) else each for each in people]
            for camera in self.plan.cameras:
                shot = Shot(self.plan, camera.slug, places, [COAT], self.now, activity)
                self.engine.observe(shot.observation(), self.now)
            ticks.append(self.engine.step(self.now))
        return ticks


def masked(camera=WEST, **options):
    scene = Masked(camera, **options)
    scene.engine.mask([scene.mask(camera)])
    return scene


@pytest.mark.parametrize(
    ("camera", "fps", "start"), [(WEST, 5, (1, 4)), (WEST, 2, (6, 0.5)), (WEST, 2, (10, 7)), (ABOVE, 2, (1, 4))]
)
def test_someone_who_walks_onto_the_spot_is_counted_once_until_they_leave(camera, fps, start):
    scene = masked(camera, fps=fps)
    assert counts(scene.run(1)) == {0}
    assert counts(scene.run(9, [walk(start, COAT, scene.now)])[fps:]) == {1}
    assert 0 not in counts(scene.run(5, [walk(COAT, (9, 1), scene.now)]))
    assert counts(scene.run(1, [(9, 1)])) == {1}


def test_those_who_pass_the_object_leave_no_one_behind():
    scene = masked()
    for x in (5.2, 5.9, 6.4):
        assert counts(scene.run(4, [walk((x, 1.5), (x, 7), scene.now)], Activity.WALK)[5:]) == {1}
        assert counts(scene.run(3)[-1:]) == {0}


def test_a_mask_takes_one_box_so_those_beside_it_count_however_they_came():
    scene = masked()
    scene.engine.mask([scene.mask(WEST)] * 2)
    assert counts(scene.run(4, [(6, 4.6), (6, 3.4)])[5:]) == {2}


@pytest.mark.parametrize("activity", [Activity.CROUCH, Activity.LIE])
def test_someone_down_at_its_foot_is_counted(activity):
    assert counts(masked().run(4, [(5.3, 4)], activity)[10:]) == {1}


def test_a_mask_speaks_against_no_one_whom_another_camera_finds():
    scene = Masked(WEST, EAST)
    scene.run(2)
    scene.engine.mask([scene.mask(WEST, clear_before=scene.now)])
    assert counts(scene.run(5)) == {1}
    scene.engine.mask([scene.mask(camera, clear_before=scene.now + 0.1) for camera in (WEST, EAST)])
    assert counts(scene.run(3)[6:]) == {0}


def test_whoever_has_the_box_when_the_mask_comes_stays_until_pictures_clear_the_place():
    scene = Masked(WEST)
    scene.run(2)
    scene.engine.mask([scene.mask(WEST)])
    assert counts(scene.run(10)) == {1}
    scene.engine.mask([scene.mask(WEST, clear_before=scene.now)])
    assert counts(scene.run(1)[1:]) == {0}


def test_a_mask_that_is_not_renewed_runs_out():
    scene = Masked(WEST)
    scene.engine.mask([scene.mask(WEST, until=2)])
    assert counts(scene.run(1.6)) == {0}
    assert counts(scene.run(3)[-5:]) == {1}
