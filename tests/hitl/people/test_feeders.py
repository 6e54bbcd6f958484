import cv2
import pytest

from hitl.review.models import Labelled
from hitl.review.queue import open_items
from hitl.review.reviewing import Answer, submit
from hitl.review.samples import samples_of
from simulator.bodies import Activity
from tests.callers import user_in
from tests.films import walk
from tests.scenes import EAST, THREE, WEST, floor
from twin.alarms import evidence
from twin.alarms.actions import mark_false
from twin.live.cameras import latest_picture
from twin.walktests import conduct
from twin.walktests.basis import current_setup
from twin.walktests.models import Pose

API = "/api/v1/workshops/floor"


def asked(slot, reason):
    return open_items(slot).filter(reason=reason)


def blind(camera):
    def edit(shot):
        shot.boxes = [] if shot.slug == camera else shot.boxes

    return edit


def test_doubtful_scores_are_asked_about_at_a_bounded_rate(film, slot):
    def doubt(shot):
        shot.boxes = [[*box[:4], 0.33] for box in shot.boxes]

    film.fps, film.coats = 1, []
    film.run(30, [walk((1, 1), (11, 7), film.now, 0.4)], edit=doubt)
    assert asked(slot, "doubt").count() == 2


@pytest.mark.parametrize("plan", [floor(WEST, EAST)])
def test_a_camera_that_lacks_someone_whom_another_finds_is_asked_about(film, slot):
    film.fps, film.coats = 2, []
    film.run(4, [(6, 4)])
    truth = latest_picture("floor", "east").boxes[0][:4]
    assert not asked(slot, "other_camera").exists()
    film.run(8, [(6, 4)], edit=blind("east"))
    item = asked(slot, "other_camera").get()
    (proposed,) = item.sample.shapes
    assert (item.camera, proposed.focus) == ("east", True)
    assert proposed.box == pytest.approx(truth, abs=6)


def test_this_is_wrong_queues_the_frame_that_was_on_show(film, slot, api_as):
    assert api_as("safety").post(f"{API}/cameras/west/wrong/").status_code == 400
    film.run(1)
    shown = latest_picture("floor", "west")
    film.run(4)
    first, again = (api_as("safety").post(f"{API}/cameras/west/wrong/", {"time": shown.time}).json() for _ in range(2))
    item = asked(slot, "reported").get()
    assert first["item"] == again["item"] == item.pk
    assert item.sample.path.read_bytes() == shown.jpeg


def test_rejecting_a_box_that_has_since_gone_suppresses_nothing(film, slot, api_as):
    film.fps, film.coats = 1, []
    film.run(2, [(4, 2)])
    api_as("safety").post(f"{API}/cameras/west/wrong/")
    film.run(12)
    item = asked(slot, "reported").get()
    shapes = [shape.model_copy(update={"negative": True}) for shape in item.sample.shapes]
    submit(item, user_in("safety"), Answer(revision=item.sample.revision, shapes=shapes))
    assert not film.workshop.suppressions.exists()


@pytest.mark.parametrize("restarted", [False, True])
def test_an_alarm_marked_false_queues_an_unblurred_frame(film, slot, restarted, django_capture_on_commit_callbacks):
    film.fps, film.coats = 2, []
    film.run(6, THREE)
    alarm = film.workshop.alarms.get(kind="max_people")
    original = evidence.original_of(alarm.evidence.get())
    if restarted:
        evidence._originals.drop(map(str, range(evidence.MOST_ORIGINALS)))
    with django_capture_on_commit_callbacks(execute=True):
        mark_false(alarm, None, note="a poster")
    item = asked(slot, "false_alarm").get()
    assert (item.note, item.data["later"], len(item.sample.shapes) > 1) == ("a poster", restarted, True)
    assert item.sample.path.read_bytes() == (latest_picture("floor", "west") if restarted else original).jpeg


def test_an_alarms_picture_can_be_reported_by_the_safety_role(film, slot, api_as, client_as):
    film.fps, film.coats = 2, []
    film.run(4, THREE)
    picture = film.workshop.alarms.get(kind="max_people").evidence.get()
    url, page = (
        f"{API}/alarms/{picture.alarm_id}/evidence/{picture.pk}/wrong/",
        f"/workshops/floor/alarms/{picture.alarm_id}/",
    )
    assert url in client_as("safety").get(page).text
    assert "This is wrong" not in client_as("viewer").get(page).text
    assert client_as("safety").get(api_as("safety").post(url).json()["url"]).status_code == 200
    assert asked(slot, "reported").get().data["alarm"] == picture.alarm_id


def test_a_walk_tests_frames_are_checked_only_inside_the_zone_and_once_it_is_signed(film, slot):
    workshop, setup, outside = film.workshop, current_setup(film.workshop), (1, 7)
    film.fps, film.coats = 1, []
    conduct.begin_step(workshop, setup, "cell", Pose.WALK, film.now)
    film.run(9, [walk((4, 3), (8, 5), film.now, 0.5), outside])
    conduct.begin_step(workshop, setup, "cell", Pose.CROUCH, film.now)
    film.run(16, [(8, 5)], Activity.CROUCH)
    conduct.begin_step(workshop, setup, "cell", Pose.LIE, film.now)
    film.run(17, [(8, 5)], Activity.LIE, edit=blind("west"))
    frames = samples_of(slot).filter(reason="walk_test")
    assert not frames.exclude(labelled=Labelled.NOT_YET).exists()

    conduct.sign_off(workshop, setup, "cell", "a camera is on order", "signer", film.now)
    film.run(3)
    checked = list(frames.filter(labelled=Labelled.PERSON, labelled_by="signer"))
    assert len(checked) >= 3
    assert {len(sample.shapes) for sample in checked} == {1}
    assert cv2.imread(str(checked[0].path))[-40:, :200].std() < 1
    assert asked(slot, "walk_test").get().sample.labelled == Labelled.NOT_YET
