"""What the engine says of zones and cameras as cameras fail and plans change."""

import pytest

from tests.scenes import ABOVE, CELL, THREE, WEST, Scene, changed, counts, floor, ids
from twin.engine import Engine
from twin.observations import Observation, Problem
from twin.plan.limits import Limits
from vision.errors import InputError

TWO = THREE[:2]


def silent(camera):
    return lambda observation: None if observation.camera == camera else observation


def cell(tick):
    zone = tick.snapshot["zones"]["cell"]
    return zone["count"], zone["state"]


def status(tick, camera="above"):
    return tick.snapshot["cameras"][camera]["status"]


FAULTS = {
    "offline": silent("above"),
    "lagging": changed("above", time=lambda observation: observation.time - 2.5),
    **{fault: changed("above", status=fault, boxes=[]) for fault in ("frozen", "dark", "blocked", "moved")},
}


def test_a_zone_over_its_limit_shows_after_the_hold():
    ticks = Scene(floor(ABOVE)).run(2, THREE)
    assert [cell(ticks[2]), cell(ticks[-1])] == [(3, "near"), (3, "over")]
    assert ticks[-1].snapshot["zones"]["cell"]["density"] == pytest.approx(3 / 24, abs=0.001)
    assert ticks[-1].snapshot["complete"]


def test_limits_passed_to_a_step_replace_the_zones_own():
    scene = Scene(floor(ABOVE))
    scene.run(0.6, THREE)
    assert scene.engine.step(0.6, {"cell": Limits(max_people=6)}).snapshot["zones"]["cell"]["limit"] == 6


def test_before_any_frame_a_zone_is_unknown_not_empty():
    tick = Engine(floor(ABOVE)).step(100.0)
    assert (cell(tick), status(tick), tick.snapshot["complete"]) == ((None, "unknown"), "offline", False)


def test_a_workshop_without_cameras_is_unknown():
    assert cell(Engine(floor()).step(0.0)) == (None, "unknown")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_cameras_zone_is_unknown_within_five_seconds_never_empty_and_recovers(fault):
    scene = Scene(floor(ABOVE))
    scene.run(4, TWO)
    ticks = scene.run(5, TWO, edit=FAULTS[fault])
    assert {cell(tick) for tick in ticks} <= {(2, "near"), (None, "unknown")}
    assert (cell(ticks[-1]), status(ticks[-1])) == ((None, "unknown"), fault)
    assert ticks[-1].snapshot["people"] == []
    ticks = scene.run(1, TWO)
    assert status(ticks[0]) == "ok"
    assert {cell(tick)[0] for tick in ticks} == {2}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_zone_that_another_camera_covers_stays_counted(fault):
    scene = Scene(floor(ABOVE, WEST))
    scene.run(4, TWO)
    ticks = scene.run(5, TWO, edit=FAULTS[fault])
    assert {cell(tick) for tick in ticks} == {(2, "near")}
    assert len(ids(scene.ticks)) == 2


def test_the_boxes_of_a_frozen_picture_are_no_evidence():
    assert counts(Scene(floor(ABOVE)).run(2, THREE, edit=changed(status="frozen"))) == {0}


def test_an_old_frame_that_arrives_late_does_not_undo_a_fault():
    engine = Engine(floor(ABOVE))
    engine.observe(Observation(camera="above", time=10.0, status="dark"), 10.0)
    engine.observe(Observation(camera="above", time=9.8, boxes=[]), 10.1)
    assert status(engine.step(10.2)) == "dark"


def test_an_uncalibrated_camera_covers_nothing_until_it_is_calibrated():
    scene = Scene(floor(ABOVE.model_copy(update={"calibration": None})), floor(ABOVE))
    tick = scene.run(1, TWO)[-1]
    assert (cell(tick), status(tick)) == ((None, "unknown"), "uncalibrated")
    scene.engine.replan(floor(ABOVE))
    assert cell(scene.run(1, TWO)[-1]) == (2, "near")


def test_a_camera_reports_its_rate_its_drops_and_its_problem():
    scene = Scene(floor(ABOVE))
    camera = scene.run(2, [], edit=changed(dropped=2))[-1].snapshot["cameras"]["above"]
    assert (camera["fps"], camera["dropped"]) == (5, 20)
    problem = Problem(template="%(source)s does not answer.", fields={"source": "rtsp://camera"})
    camera = scene.run(1, [], edit=changed(status="offline", problem=problem))[-1].snapshot["cameras"]["above"]
    assert (camera["status"], camera["problem"]) == ("offline", problem.model_dump())


def test_a_senders_clock_that_runs_ahead_cannot_keep_a_dead_camera_alive():
    scene = Scene(floor(ABOVE))
    assert cell(scene.run(1, TWO, edit=changed(time=lambda observation: observation.time + 3600))[-1])[0] == 2
    assert status(scene.run(4, TWO, edit=silent("above"))[-1]) == "offline"


@pytest.mark.parametrize("jump_s", [-600, 600])
def test_after_the_servers_clock_is_set_no_one_is_counted_from_before(jump_s):
    scene = Scene(floor(ABOVE))
    scene.frame = 5000
    scene.run(2, THREE)
    scene.frame += jump_s * scene.fps
    assert counts(scene.run(2, [(5, 4)])) == {1}


def test_a_new_plan_keeps_the_people_and_a_held_breach():
    scene = Scene(floor(ABOVE, WEST))
    before = scene.run(2, THREE)
    scene.engine.observe(scene.film(THREE)[0], scene.now)
    scene.engine.replan(floor(WEST).model_copy(update={"zones": (CELL.model_copy(update={"name": "Press"}),)}))
    after = scene.run(2, THREE, edit=silent("above"))
    assert {cell(tick) for tick in after} == {(3, "over")}
    assert ids(after) == ids(before)
    assert list(after[-1].snapshot["cameras"]) == ["west"]


def test_an_observation_of_an_unknown_camera_is_refused():
    with pytest.raises(InputError, match="no camera yard"):
        Engine(floor(ABOVE)).observe(Observation(camera="yard", time=0, boxes=[]), 0)
