from collections import Counter

import numpy as np
import pytest

from simulator.bodies import Activity, Bodies
from simulator.hall import demo_plan, rectangle
from simulator.observations import observe
from simulator.renderer import Renderer
from simulator.scenery import Scenery
from simulator.sensor import PERFECT, Flaws, Sensor
from simulator.world import World
from twin.plan.shapes import Machine
from twin.plan.workshop import Plan
from vision.boxes import iou
from vision.camera import CameraModel

ABOVE = CameraModel.looking_at((10, 10, 8), (10, 10, 0), 80, (640, 400))
LOW = CameraModel.looking_at((10, 1, 2), (10, 10, 1), 60, (640, 400))
BENT = CameraModel(ABOVE.matrix, (-0.25, 0.06, 0, 0, 0), ABOVE.rotation, ABOVE.translation, ABOVE.image_size)


def hall(machine_height_m=None):
    machine = {"slug": "m", "name": "M", "polygon": rectangle(8, 8.5, 12, 9.5), "height_m": machine_height_m}
    machines = [Machine(**machine)] if machine_height_m else []
    return Plan(slug="hall", name="Hall", floor=rectangle(0, 0, 20, 20), machines=machines)


def sensed(plan, model, bodies):
    return np.reshape(Sensor(plan, model).boxes(bodies), (-1, 5))[:, :4]


def drawn(plan, model, bodies):
    return Renderer(Scenery(plan), model).labelled(bodies)[1]


both_ways = pytest.mark.parametrize("look", [sensed, drawn])


@both_ways
def test_straight_below_a_camera_a_person_is_at_the_centre_of_their_box(look):
    [box] = look(hall(), ABOVE, Bodies.placed([(10, 10)]))
    assert (box[:2] + box[2:]) / 2 == pytest.approx((320, 200), abs=4)


@both_ways
def test_from_the_side_a_box_runs_from_head_to_feet(look):
    [box] = look(hall(), LOW, Bodies.placed([(10, 10)]))
    assert box[1::2] == pytest.approx(LOW.project([(10, 10, 1.75), (10, 10, 0)])[:, 1], abs=5)


@both_ways
def test_a_low_machine_hides_the_legs_and_a_tall_one_the_person(look):
    person = Bodies.placed([(10, 10)])
    [whole], [upper] = look(hall(), LOW, person), look(hall(1.1), LOW, person)
    assert upper[1] == pytest.approx(whole[1], abs=1)
    assert upper[3] < whole[1] + 0.7 * (whole[3] - whole[1])
    assert len(look(hall(2.5), LOW, person)) == 0
    assert len(look(hall(2.5), LOW, Bodies.placed([(10, 7)]))) == 1


@both_ways
def test_one_person_hides_another_only_when_in_line(look):
    assert len(look(hall(), LOW, Bodies.placed([(10, 6), (10, 6.8)], heading_rad=np.pi / 2))) == 1
    assert len(look(hall(), LOW, Bodies.placed([(10, 6), (11, 6.8)], heading_rad=np.pi / 2))) == 2


@both_ways
def test_nobody_behind_or_beside_the_camera_is_seen(look):
    assert len(look(hall(), LOW, Bodies.placed([(10, 0.2), (10, 1), (19, 3)]))) == 0


@pytest.mark.parametrize("model", [ABOVE, LOW, BENT], ids=["above", "low", "bent"])
def test_worked_out_boxes_match_those_of_the_drawn_picture_in_every_pose(model):
    sensor, renderer = Sensor(hall(), model), Renderer(Scenery(hall()), model)
    for activity in Activity:
        bodies = Bodies.placed([(7, 11), (13, 9)], activity, heading_rad=0.4 + activity)
        overlaps = iou(np.array(sensor.boxes(bodies)), renderer.labelled(bodies)[1])
        assert overlaps.max(axis=1).min() > 0.6, activity


def test_a_distorting_lens_bends_machines_as_it_bends_points():
    plan = hall().model_copy(update={"machines": [Machine(slug="m", name="M", polygon=rectangle(14, 12, 15, 13))]})
    floor = Scenery(plan).background(BENT).floor
    (u, v), (beyond_u, beyond_v) = BENT.project([(14.8, 12.8, 1.3), (15.3, 13.3, 1.5)]).astype(int)
    assert (floor[v, u], floor[beyond_v, beyond_u]) == (0, 255)


def test_a_picture_has_the_size_asked_for_and_fresh_grain_each_time():
    renderer, nobody = Renderer(Scenery(hall()), ABOVE), Bodies.placed([])
    first, again, later = (renderer.render(nobody, (321, 200), time) for time in (1, 1, 1.2))
    assert first.shape == (200, 321, 3)
    assert np.array_equal(first, again)
    assert 0 < np.abs(first.astype(int) - later).max() <= 3


def test_misses_and_false_boxes_come_at_the_rates_asked_for():
    sensor, rng = Sensor(hall(), ABOVE), np.random.default_rng(0)
    bodies = Bodies.placed([(9, 9), (12, 11)])[None][np.zeros(2000, int)]

    def boxes_a_frame(flaws):
        return np.mean([len(boxes) for boxes in sensor.detect(bodies, flaws, rng)])

    assert boxes_a_frame(PERFECT) == 2
    assert boxes_a_frame(Flaws(0.25, 0.5, 0)) == pytest.approx(1.5, abs=0.05)
    assert boxes_a_frame(Flaws(0, 0, 0.5)) == pytest.approx(2.5, abs=0.05)


def test_each_camera_reports_at_its_own_rate_late_and_out_of_order():
    plan = demo_plan().model_copy(update={"cameras": demo_plan().cameras[3:5]})
    arrivals, seen = zip(*observe(World(plan, 5, duration_s=150), Flaws(late_s=0.8)), strict=True)
    times = np.array([observation.time for observation in seen])
    assert Counter(observation.camera for observation in seen) == {"paint-view": 450, "assembly-view": 750}
    assert len({(observation.camera, observation.time) for observation in seen}) == 1200
    assert (np.diff(arrivals) >= 0).all()
    assert (np.diff(times) < 0).any()
    assert (np.abs(arrivals - times - 0.4) <= 0.4001).all()
