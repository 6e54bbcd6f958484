"""A confirmed false detection, with the live engine and the camera's pictures."""

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied

from tests.callers import user_in
from tests.films import COAT, Shot, walk
from tests.scenes import WEST, counts, floor
from twin.accounts.models import AuditEntry
from twin.accounts.tokens import create_display_token
from twin.alarms.pictures import pixels_of
from twin.layout.plans import edit_plan
from twin.suppressions.actions import confirm
from twin.suppressions.likeness import Likeness, Look


@pytest.fixture
def plan():
    return floor(WEST)


def suppress(film, role="safety"):
    picture = Shot(film.workshop.plan, "west", [], [COAT], 1).picture()
    return confirm(film.workshop, WEST, pixels_of(picture), picture.boxes[0][:4], user_in(role))


@pytest.fixture
def coat(film):
    film.fps = 2
    assert counts(film.run(3)[-2:]) == {1}
    return suppress(film)


def state(suppression):
    suppression.refresh_from_db()
    return suppression.ending or suppression.pause


def test_it_stops_counting_at_once_shows_on_the_map_and_can_be_undone(film, coat, api_as):
    ticks = film.run(4)
    assert counts(ticks[3:]) == {0}
    (shown,) = ticks[-1].snapshot["suppressions"]
    assert (shown["x"], shown["y"]) == pytest.approx(COAT, abs=0.3)
    assert suppress(film) == coat

    film.restart()
    assert counts(film.run(2)) == {0}

    url = f"/api/v1/workshops/floor/suppressions/{coat.pk}/"
    assert api_as("viewer").get(f"{url}picture/").content.startswith(b"\x89PNG")
    assert api_as("safety").delete(url).status_code == 204
    assert counts(film.run(3)[-2:]) == {1}
    assert api_as("viewer").get(f"{url}picture/").status_code == 404
    actions = set(AuditEntry.objects.values_list("action", flat=True))
    assert actions >= {"False detection suppressed", "Suppression undone"}


def test_a_wall_display_does_not_open_its_picture(film, client):
    url = f"/api/v1/workshops/floor/suppressions/{suppress(film).pk}/"
    headers = {"Authorization": f"Bearer {create_display_token('wall', film.workshop, None)[1]}"}
    assert [client.get(url + part, headers=headers).status_code for part in ("", "picture/")] == [200, 403]


@pytest.mark.parametrize("role", ["viewer", "quality"])
def test_only_the_safety_role_confirms_one(film, role):
    with pytest.raises(PermissionDenied):
        suppress(film, role)


def test_someone_who_walks_onto_the_spot_and_stays_is_counted_throughout(film, coat):
    film.run(2)
    onto = (COAT[0] - 0.1, COAT[1])
    assert counts(film.run(8, [walk((6, 1), onto, film.now)])[3:]) == {1}
    film.fps = 0.5
    assert counts(film.run(60, [onto])) == {1}
    film.fps = 2
    assert state(coat) == "changed"
    assert 0 not in counts(film.run(8, [walk(onto, (9, 1), film.now)]))
    assert counts(film.run(2, [(9, 1)])) == {1}
    assert state(coat) == ""


def test_someone_in_its_very_place_whom_no_one_saw_arrive_is_counted_within_seconds(film, coat):
    film.coats = []
    film.restart()
    assert counts(film.run(8, [COAT])[9:]) == {1}


def test_someone_who_took_its_place_before_it_was_confirmed_is_never_dropped(film):
    film.fps, film.coats = 2, []
    film.run(3, [COAT])
    suppress(film)
    assert counts(film.run(8, [COAT])) == {1}


def test_dimmer_light_and_a_neighbour_do_not_lift_it(film, coat):
    film.run(2)
    assert counts(film.run(6, [(5.6, 4.4)], light=0.7)[4:]) == {1}
    assert state(coat) == ""


def test_without_pictures_to_check_it_by_it_hides_nothing(film, coat):
    film.fps = 0.5
    assert counts(film.run(56, pictures=False)[1:]) == {0}
    film.fps = 2
    assert counts(film.run(8, pictures=False)[-2:]) == {1}
    assert state(coat) == "blind"


def test_it_lapses_when_the_object_goes(film, coat):
    film.fps, film.coats = 0.5, []
    film.run(36)
    assert state(coat) == "gone"
    assert not coat.patch


def test_it_lapses_when_its_camera_moves(film, coat):
    film.run(1.5, status="moved")
    assert state(coat) == "moved"


@pytest.mark.parametrize(
    ("cameras", "ending"), [((WEST.model_copy(update={"calibration": None}),), "recalibrated"), ((), "removed")]
)
def test_it_lapses_when_its_camera_changes(film, coat, cameras, ending):
    edit_plan(film.workshop, lambda plan: plan.model_copy(update={"cameras": cameras}), None)
    film.running.follow(type(film.workshop).objects.get())
    film.running.step(lambda: film.now)
    assert state(coat) == ending


def test_a_change_is_explained_only_where_a_counted_person_covers_it():
    then = np.random.default_rng(0).integers(0, 255, (8, 4, 3), np.uint8).repeat(10, 0).repeat(10, 1)
    now, likeness = then.copy(), Likeness(then)
    now[56:] = 0
    assert likeness.look(then, np.zeros((0, 4))) is Look.ALONE
    assert likeness.look(now, np.zeros((0, 4))) is Look.CHANGED
    assert likeness.look(now, np.array([[0, 0.7, 1, 1]])) is Look.SAME
    assert likeness.look(now, np.array([[0, 0, 1, 0.3]])) is Look.CHANGED
    assert likeness.look(now, np.array([[0, 0.1, 1, 1]])) is Look.HIDDEN
