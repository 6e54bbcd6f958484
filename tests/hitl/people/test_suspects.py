import numpy as np
import pytest

from hitl.people.models import Tuning
from hitl.people.suspects import motionless
from hitl.review.queue import open_items
from hitl.review.reviewing import Answer, reopen, submit
from tests.callers import user_in
from tests.films import COAT, walk
from tests.scenes import EAST, WEST, counts, floor
from twin.observations import Observation


def cycle(*tops):
    """A frame for each top-centre point; None for one with no box."""
    boxes = [[(top[0] - 15, top[1], top[0] + 15, top[1] + 80, 0.8)] if top else [] for top in tops]
    return [Observation(camera="a", time=time, boxes=some) for time, some in enumerate(boxes)]


@pytest.mark.parametrize(
    ("tops", "found"),
    [
        ([(100, 50)] * 18 + [None] * 12, 1),
        ([(100, 50)] * 17 + [None] * 13, 0),
        ([(100, 50), (103.9, 50)] * 15, 1),
        ([(100, 50), (104.1, 50)] * 15, 0),
        ([(100 + frame, 50) for frame in range(30)], 0),
        ([None] * 30, 0),
    ],
)
def test_a_suspect_stays_within_four_pixels_in_six_frames_of_ten(tops, found):
    assert len(motionless(cycle(*tops), (640, 480), 4, 0.6)) == found


def test_two_boxes_in_one_frame_are_not_two_frames():
    frames = cycle(*[(100, 50)] * 10, *[None] * 20)
    doubled = [frame.model_copy(update={"boxes": frame.boxes * 2}) for frame in frames]
    assert motionless(doubled, (640, 480), 4, 0.6) == []


def suspects(slot):
    return open_items(slot).filter(reason="suspect")


def answer(item, person):
    shapes = [each.model_copy(update={"negative": not person}) if each.focus else each for each in item.sample.shapes]
    return submit(item, user_in("safety"), Answer(revision=item.sample.revision, shapes=shapes))


def test_the_coat_is_queued_once_and_counts_until_it_is_rejected(film, slot):
    assert counts(film.run(20)[3:]) == {1}
    item = suspects(slot).get()
    assert min(item.sample.neighbours_s) < 0 < max(item.sample.neighbours_s)
    assert item.usefulness > 0.8
    assert "no longer counts" in answer(item, person=False)
    assert counts(film.run(8)[6:]) == {0}
    assert not suspects(slot).exists()


@pytest.mark.parametrize("plan", [floor(WEST, EAST)])
def test_a_second_cameras_view_of_it_is_asked_about_once_the_first_is_rejected(film, slot):
    Tuning.objects.create(workshop=film.workshop, suspect_frames=5)
    film.fps = 2
    film.run(9)
    answer(suspects(slot).get(), person=False)
    assert counts(film.run(9)) == {1}
    answer(suspects(slot).get(), person=False)
    assert counts(film.run(4)[4:]) == {0}


def test_a_suspect_who_is_a_person_goes_on_counting(film, slot):
    film.run(11)
    answer(suspects(slot).get(), person=True)
    assert counts(film.run(2)) == {1}
    assert not film.workshop.suppressions.exists()


def test_calling_it_a_person_after_all_ends_its_suppression(film, slot):
    film.run(11)
    item = suspects(slot).get()
    answer(item, person=False)
    item.sample.refresh_from_db()
    answer(reopen(item.sample), person=True)
    assert film.workshop.suppressions.get().ending == "undone"


def test_a_worker_who_stands_still_for_ten_minutes_is_counted_throughout_and_is_no_suspect(film, slot):
    film.fps, worker = 1, walk((3, 0.5), (4, 6), film.now)
    film.run(35, [worker])
    item = suspects(slot).get()
    answer(item, person=False)
    film.run(3, [worker])
    film.fps = 0.5
    ticks = film.run(600, [worker])
    assert counts(ticks) == {1}
    assert max(np.hypot(*(tick.xy[0] - (4, 6))) for tick in ticks) < 0.5
    assert not suspects(slot).exists()
    assert film.workshop.suppressions.get().x == pytest.approx(COAT[0], abs=0.3)


def test_a_suspect_who_walks_off_leaves_the_queue(film, slot):
    Tuning.objects.create(workshop=film.workshop, suspect_frames=10)
    film.coats = []
    film.run(8, [COAT])
    assert suspects(slot).exists()
    film.run(6, [walk(COAT, (10, 7), film.now)])
    assert not suspects(slot).exists()
