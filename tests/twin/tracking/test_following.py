"""Who is counted over time, by one camera."""

import numpy as np
import pytest

from simulator.bodies import Activity
from simulator.hall import hung_camera
from simulator.sensor import Flaws
from tests.scenes import ABOVE, THREE, WEST, Scene, changed, counts, floor, ids, scored, worst_error_m

UNSEEN = changed(boxes=[])


def walker(time):
    return [(1 + time, 4.0)]


@pytest.mark.parametrize("fps", [1, 2, 5, 25])
def test_a_walker_keeps_one_id_at_any_frame_rate(fps):
    ticks = Scene(floor(WEST), fps=fps, flaws=Flaws(missed=0.1, false_boxes=0)).run(9, walker, Activity.WALK)
    assert ids(ticks) == {1}
    assert counts(ticks[fps:]) == {1}
    assert worst_error_m(ticks[-1], walker(ticks[-1].time)) < 0.4
    assert ticks[-1].snapshot["people"][0]["vx"] == pytest.approx(1, abs=0.4)


def test_a_walker_is_carried_through_a_short_occlusion():
    scene = Scene(floor(WEST))
    scene.run(3, walker)
    hidden = scene.run(1.2, walker, edit=UNSEEN)
    assert counts(hidden) == {1}
    assert hidden[-1].unseen_s == pytest.approx([1.2])
    assert worst_error_m(hidden[-1], walker(hidden[-1].time)) < 0.5
    assert ids(scene.run(2, walker)) == {1}


def test_two_who_cross_keep_their_ids():
    ticks = Scene(floor(ABOVE)).run(8, lambda time: [(2 + time, 3.7), (10 - time, 4.3)], Activity.WALK)
    first, last = (tick.ids[np.argsort(tick.xy[:, 0])].tolist() for tick in (ticks[2], ticks[-1]))
    assert last == first[::-1]


def test_someone_who_stands_still_for_minutes_stays_counted():
    ticks = Scene(floor(WEST), fps=2, flaws=Flaws(missed=0.2, false_boxes=0)).run(120, THREE)
    assert counts(ticks[4:]) == {3}
    assert len(ids(ticks)) == 3


@pytest.mark.parametrize("camera", [ABOVE, WEST], ids=lambda camera: camera.slug)
@pytest.mark.parametrize("activity", [Activity.CROUCH, Activity.LIE])
def test_someone_who_goes_down_is_kept_though_the_detector_is_unsure_of_them(camera, activity):
    scene = Scene(floor(camera))
    scene.run(4, walker)
    scene.run(1, [(5, 4)])
    ticks = scene.run(30, [(5, 4)], activity, edit=scored(0.22))
    assert counts(ticks) == {1}
    assert ids(ticks) == {1}
    assert worst_error_m(ticks[-1], [(5, 4)]) < 0.8


def test_someone_who_stops_behind_another_stays_counted():
    scene = Scene(floor(WEST))
    scene.run(5, lambda time: [(6, 4), (6.6, min(1 + time, 4))])
    front = scene.film([(6, 4)])[0].boxes
    assert counts(scene.run(20, [], edit=changed(boxes=front))) == {2}


def test_someone_who_is_gone_from_plain_view_is_soon_dropped():
    scene = Scene(floor(WEST))
    scene.run(3, THREE)
    assert len(scene.run(2.5, THREE[:2])[-1].ids) == 2


def test_someone_who_walks_out_of_the_picture_leaves_no_ghost():
    scene = Scene(floor(hung_camera("narrow", "Narrow", (3, 4), (3, 4), 45)))
    ticks = scene.run(8, walker, Activity.WALK)
    assert len(ticks[15].ids) == 1
    assert counts(ticks[-8:]) == {0}


def test_a_single_false_box_is_no_one():
    scene = Scene(floor(WEST))
    scene.run(1, [])
    assert counts(scene.run(0.2, THREE, edit=scored(1.0)) + scene.run(2, [])) == {0}


def test_a_second_box_on_one_person_is_not_a_second_person():
    def with_torsos(seen):
        return seen.boxes + [(x1 + 1, y1, x2 - 1, (y1 + y2) / 2, score - 0.1) for x1, y1, x2, y2, score in seen.boxes]

    assert counts(Scene(floor(WEST)).run(10, THREE, edit=changed(boxes=with_torsos))[2:]) == {3}


@pytest.mark.parametrize("score", [0.5, 0.6, 0.85, 1.0])
def test_detectors_of_any_scale_count_people_within_two_seconds(score):
    scene = Scene(floor(WEST))
    scene.run(1, [])
    assert counts(scene.run(8, THREE, edit=scored(score))[10:]) == {3}


def test_furniture_with_a_weak_box_never_counts_nor_holds_a_passer_by():
    scene = Scene(floor(WEST))
    [(*stool, _)] = scene.film([(5, 4.3)], Activity.CROUCH)[0].boxes
    furnished = changed(boxes=lambda seen: [*seen.boxes, (*stool, 0.33)])
    assert counts(scene.run(20, [], edit=furnished)) == {0}
    assert counts(scene.run(10, lambda time: walker(time - 20), edit=furnished)[5:]) == {1}
    assert len(scene.run(4, [], edit=furnished)[-1].ids) == 0


def test_a_real_person_counts_on_the_spot_where_clutter_always_shows():
    scene = Scene(floor(WEST))
    assert counts(scene.run(10, [(5, 4)], edit=scored(0.33))) == {0}
    assert counts(scene.run(3, [(5, 4)], edit=scored(0.7))[5:]) == {1}
