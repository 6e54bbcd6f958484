"""Several cameras, one count."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.bodies import Activity
from simulator.hall import hung_camera, rectangle
from simulator.sensor import Flaws
from tests.scenes import ABOVE, EAST, LOW, SOUTH, THREE, WEST, Scene, changed, counts, floor, ids, worst_error_m
from twin.engine import Engine
from twin.observations import Observation
from twin.plan.shapes import Machine
from twin.tracking.overlaps import overlapping
from vision.boxes import intersections

NOISY = Flaws(missed=0.1, false_boxes=0.05)


def round_dance(time, people=5):
    angles = time / 2.5 + np.arange(people) * math.tau / people
    return np.column_stack([6 + 2.5 * np.cos(angles), 4 + 2.5 * np.sin(angles)])


def flagged(tick):
    return {slug for slug, camera in tick.snapshot["cameras"].items() if camera["disagrees"]}


def test_a_person_whom_five_cameras_see_counts_once():
    ticks = Scene(floor(ABOVE, WEST, EAST, SOUTH, LOW), flaws=NOISY).run(15, round_dance, Activity.WALK)
    assert counts(ticks[2:]) == {5}
    assert len(ids(ticks)) == 5
    assert worst_error_m(ticks[-1], round_dance(ticks[-1].time)) < 0.25
    assert not flagged(ticks[-1])


def test_a_tight_group_is_counted_in_full():
    group = [(5.4 + 0.6 * i, 3.7 + 0.6 * j) for i in range(3) for j in range(2)]
    assert counts(Scene(floor(ABOVE, WEST, SOUTH), flaws=NOISY).run(10, group)[5:]) == {6}


def test_a_box_that_the_other_cameras_plainly_deny_is_no_one():
    scene = Scene(floor(ABOVE, WEST, EAST, SOUTH))
    poster = scene.film([(7, 6.5)])[1].boxes
    scene.run(1, THREE)
    assert counts(scene.run(10, THREE, edit=changed("west", boxes=lambda seen: seen.boxes + poster))) == {3}


def test_cameras_behind_a_machine_do_not_deny_what_another_sees():
    racks = tuple(
        Machine(slug=f"rack-{n}", name="Rack", polygon=rectangle(*corners), height_m=5)
        for n, corners in enumerate([(3.5, 2, 4, 6), (8, 2, 8.5, 6), (4, 1.5, 8, 2)])
    )
    scene = Scene(floor(ABOVE, WEST, EAST, SOUTH, machines=racks))
    assert [len(seen.boxes) for seen in scene.film([(6, 4)])] == [1, 0, 0, 0]
    scene.run(1, [])
    assert counts(scene.run(5, [(6, 4)])[3:]) == {1}


def test_a_camera_that_finds_no_one_does_not_hide_people_from_another():
    scene = Scene(floor(ABOVE, WEST))
    assert counts(scene.run(20, round_dance, edit=changed("above", boxes=[]))[15:]) == {5}


@pytest.mark.parametrize("seed", range(3))
def test_cameras_at_different_rates_late_and_out_of_order_count_each_person_once(seed):
    scene, rng = Scene(floor(ABOVE, WEST, EAST), fps=10, flaws=NOISY), np.random.default_rng(seed)
    every, delay_s = {"above": 1, "west": 2, "east": 5}, {"above": (0, 0.3), "west": (0.8, 1.4), "east": (0, 0.8)}
    in_flight, ticks = [], []
    for scene.frame in range(150):
        for seen in scene.film(round_dance, Activity.WALK):
            if scene.frame % every[seen.camera] == 0:
                in_flight.append((scene.now + rng.uniform(*delay_s[seen.camera]), seen))
        in_flight.sort(key=lambda row: row[0])
        while in_flight and in_flight[0][0] <= scene.now:
            arrival, seen = in_flight.pop(0)
            scene.engine.observe(seen, arrival)
        if scene.frame % 2 == 0:
            ticks.append(scene.engine.step(scene.now))
    assert counts(ticks[10:]) == {5}
    assert len(ids(ticks[10:])) == 5
    assert max(worst_error_m(tick, round_dance(tick.time)) for tick in ticks[10:]) < 0.5
    assert {camera["status"] for camera in ticks[-1].snapshot["cameras"].values()} == {"ok"}


def test_the_order_of_arrival_within_a_step_changes_nothing():
    scenes = [Scene(floor(ABOVE, WEST, EAST), flaws=NOISY) for _ in range(2)]
    for frame in range(15):
        scenes[0].frame = frame
        observations = scenes[0].film(round_dance)
        for scene, arriving in zip(scenes, (observations, observations[::-1] * 2), strict=True):
            for seen in arriving:
                scene.engine.observe(seen, seen.time)
        first, second = (scene.engine.step(frame / 5).snapshot["people"] for scene in scenes)
        assert first == second


@pytest.mark.parametrize("off_m", [1.0, 2.5])
def test_a_camera_that_steadily_disagrees_is_flagged_and_discounted_until_it_is_recalibrated(off_m):
    real = floor(ABOVE, WEST, EAST, SOUTH)
    wrong = hung_camera("south", "South", (6 + off_m, -8), (6 + off_m, 3), 75)
    scene = Scene(floor(ABOVE, WEST, EAST, wrong), real, flaws=NOISY)
    ticks = scene.run(40, round_dance, Activity.WALK)
    assert flagged(ticks[-1]) == {"south"}
    assert ticks[-1].snapshot["cameras"]["south"]["status"] == "ok"
    assert counts(ticks[100:]) == {5}
    assert worst_error_m(ticks[-1], round_dance(ticks[-1].time)) < 0.3

    scene.engine.replan(real)
    after = scene.run(3, round_dance, Activity.WALK)
    assert not flagged(after[0])
    assert ids(after) == ids(ticks[-1:])


def test_two_cameras_that_disagree_are_both_flagged_as_neither_can_be_told_right():
    wrong = hung_camera("south", "South", (7.2, -8), (7.2, 3), 75)
    ticks = Scene(floor(ABOVE, wrong), floor(ABOVE, SOUTH), flaws=NOISY).run(40, round_dance, Activity.WALK)
    assert flagged(ticks[-1]) == {"above", "south"}
    assert counts(ticks[-25:]) == {5}


pixels = st.one_of(st.floats(2, 1300), st.sampled_from([-1e6, -50, 0, 704, 1088, 1e6]))
any_box = st.tuples(pixels, pixels, pixels, pixels, st.floats(0, 1)).map(
    lambda b: (min(b[0], b[2]), min(b[1], b[3]), max(b[0], b[2]), max(b[1], b[3]), b[4])
)
any_frame = st.tuples(
    st.sampled_from(["above", "low"]), st.floats(0, 1), st.floats(-1, 3), st.lists(any_box, max_size=6)
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(any_frame, max_size=10))
def test_any_boxes_at_any_times_give_finite_places_and_distinct_ids(frames):
    engine, now = Engine(floor(ABOVE, LOW)), 10.0
    for camera, gap_s, late_s, boxes in frames * 2:
        now += gap_s
        engine.observe(Observation(camera=camera, time=now - late_s, boxes=boxes), now)
        tick = engine.step(now)
        assert np.isfinite(tick.xy).all()
        assert len(set(tick.ids.tolist())) == len(tick.ids)


@pytest.mark.parametrize("seed", range(5))
def test_the_sweep_finds_just_the_overlaps_that_trying_every_pair_finds(seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(-2, 2, (2, 80, 2))
    (a, b), (a_camera, b_camera) = (
        np.dstack([corners, corners + rng.exponential(0.4, corners.shape)]),
        rng.integers(3, size=(2, 80)),
    )
    expected = np.argwhere((intersections(a, b) > 0) & (a_camera[:, None] == b_camera))
    assert sorted(np.column_stack(overlapping(a_camera, a, b_camera, b)).tolist()) == expected.tolist()
