"""Where a box puts a person."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from simulator.bodies import Activity, Bodies
from simulator.hall import hung_camera, rectangle
from simulator.sensor import Sensor
from tests.scenes import ABOVE, LOW, THREE, WEST, Scene, changed, counts, floor, worst_error_m
from twin.plan.shapes import Machine


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    at=st.tuples(st.integers(-4, 16), st.integers(-4, 12)),
    mount_m=st.floats(3, 12),
    person=st.tuples(st.floats(4, 8), st.floats(2, 6)),
)
def test_a_standing_person_is_placed_within_a_foot_from_any_mounting(at, mount_m, person):
    camera = hung_camera("any", "Any", at, (6, 4), 90, mount_m=mount_m)
    assume(camera.model().in_view([(*person, 0), (*person, 2.1)]).all())
    tick = Scene(floor(camera)).run(1, [person])[-1]
    assert len(tick.ids) == 1
    assert worst_error_m(tick, [person]) < 0.3


def test_straight_below_a_camera_the_place_is_the_centre_of_the_box():
    tick = Scene(floor(ABOVE)).run(1, [], edit=changed(boxes=[(524, 332, 564, 372, 0.8)]))[-1]
    assert tick.xy == pytest.approx(np.array([[6, 4]]), abs=0.02)


def test_lens_distortion_is_taken_out():
    lens = ABOVE.calibration.model_copy(update={"distortion": (-0.3, 0.06, 0, 0)})
    corners = [(1, 1), (11, 7)]
    tick = Scene(floor(ABOVE.model_copy(update={"calibration": lens}))).run(1, corners)[-1]
    assert worst_error_m(tick, corners) < 0.15


def test_feet_cut_off_by_the_picture_are_found_from_the_head():
    narrow, person = hung_camera("narrow", "Narrow", (-6, 4), (8, 4), 30), [(2.7, 4.0)]
    scene = Scene(floor(narrow))
    assert scene.film(person)[0].boxes[0][3] == narrow.image_size[1]
    assert np.linalg.norm(narrow.model().to_floor([544, 704]) - person) > 0.8
    assert worst_error_m(scene.run(1, person)[-1], person) < 0.35


def test_legs_hidden_by_a_machine_on_the_plan_are_found_from_the_head():
    machine = Machine(slug="lathe", name="Lathe", polygon=rectangle(6, 2, 7.6, 6), height_m=1.3)
    person = [(8.0, 4.0)]
    scene = Scene(floor(WEST, machines=(machine,)))
    x1, _, x2, bottom, _ = scene.film(person)[0].boxes[0]
    assert np.linalg.norm(WEST.model().to_floor([(x1 + x2) / 2, bottom]) - person) > 1
    assert worst_error_m(scene.run(1, person)[-1], person) < 0.35


@pytest.mark.parametrize("camera", [ABOVE, WEST, LOW], ids=lambda camera: camera.slug)
@pytest.mark.parametrize("activity", [Activity.BEND, Activity.CROUCH, Activity.LIE])
@pytest.mark.parametrize("heading_rad", [0, 0.8, 1.6])
def test_someone_first_seen_low_down_is_counted_where_they_are(camera, activity, heading_rad):
    plan, person = floor(camera), [(7.5, 5.0)]
    boxes = Sensor(plan, camera.model()).boxes(Bodies.placed(person, activity, heading_rad))
    tick = Scene(plan).run(2, [], edit=changed(boxes=boxes))[-1]
    assert len(tick.ids) == 1
    assert worst_error_m(tick, person) < 1.0


@pytest.mark.parametrize(
    "box",
    [(300, 20, 800, 690), (540, 340, 544, 346), (100, 330, 1000, 400), (500, 300, 500, 300)],
    ids=["as big as a lorry", "as small as a cup", "as long as a beam", "a point"],
)
def test_a_box_that_cannot_hold_a_person_is_no_one(box):
    assert counts(Scene(floor(WEST)).run(3, [], edit=changed(boxes=[(*box, 0.9)]))) == {0}


@pytest.mark.parametrize("size", [(544, 352), (2176, 1408), (704, 576)])
def test_a_stream_whose_resolution_changes_stays_calibrated(size):
    scale = np.tile(np.divide(size, WEST.image_size), 2)
    resized = changed(image_size=size, boxes=lambda seen: [(*(box[:4] * scale), box[4]) for box in seen.boxes])
    scene = Scene(floor(WEST))
    before, after = scene.run(2, THREE)[-1], scene.run(2, THREE, edit=resized)[-1]
    assert after.ids.tolist() == before.ids.tolist()
    assert after.xy == pytest.approx(before.xy, abs=0.03)


def test_people_beyond_the_floor_are_not_reported():
    scene = Scene(floor(WEST))
    assert len(scene.film([(15, 4)])[0].boxes) == 1
    assert counts(scene.run(2, [(15, 4)])) == {0}
