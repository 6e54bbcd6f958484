import pytest

from tests.twin.drawings.files import box
from tests.workshops import hall_document, set_source
from twin.plan.files import parse_plan

NORTH, SOUTH = {"start": [0, 8], "end": [12, 8]}, {"start": [0, 0], "end": [12, 0]}
PRESS, STORE = {"slug": "press"}, {"slug": "store"}


@pytest.fixture
def plan():
    document = hall_document(walls=[NORTH, SOUTH])
    document["zones"][0]["operations"] = [{"slug": "repair", "name": "Repair", "max_people": 6}]
    shift = {"slug": "night", "name": "Night", "start": "22:00", "end": "06:00", "operations": {"press": "repair"}}
    return parse_plan(document | {"shifts": [shift]})


@pytest.fixture
def save(api_as, workshop):
    """Saves a change to the first version, as each of two people who opened it together would."""
    api = api_as("safety")

    def save(status=200, options=None, **drawing):
        body = {"base_version": 1, "drawing": drawing, **(options or {})}
        answer = api.patch("/api/v1/workshops/hall/drawing/", body)
        assert answer.status_code == status, answer.json()
        workshop.refresh_from_db()
        return answer.json()

    return save


def test_a_stale_editor_keeps_the_limits_and_cameras_changed_since(save, workshop):
    opened = workshop.plan.model_dump(mode="json")["zones"]
    save(zones=[PRESS | {"max_people": 1, "no_lone_working": True}, STORE])
    set_source(workshop, "ceiling", "rtsp://127.0.0.1/ceiling")
    save(zones=[opened[0] | {"polygon": box(1, 1, 6, 6)}, opened[1]])
    press = workshop.plan.zone("press")
    assert (press.polygon[2], press.max_people, press.no_lone_working) == ((6, 6), 1, True)
    assert press.operations and workshop.plan.shifts[0].operations == {"press": "repair"}
    assert workshop.camera_links.get().source == "rtsp://127.0.0.1/ceiling"


@pytest.mark.parametrize(("prefer", "limit"), [("mine", 4), ("theirs", 1)])
def test_the_same_field_changed_twice_waits_for_a_choice(save, workshop, prefer, limit):
    save(zones=[PRESS | {"max_people": 1}, STORE])
    mine = [PRESS | {"max_people": 4, "name": "Big press"}, STORE]
    refusal = save(409, zones=mine)
    assert refusal["conflicts"] == [{"part": "zones", "name": "Press", "field": "max_people", "mine": 4, "theirs": 1}]
    assert workshop.version == 2
    save(options={"prefer": prefer, "seen_version": refusal["version"]}, zones=mine)
    assert (workshop.plan.zones[0].name, workshop.plan.zones[0].max_people) == ("Big press", limit)


def test_a_choice_does_not_cover_a_change_made_after_it_was_offered(save):
    save(zones=[PRESS | {"max_people": 1}, STORE])
    save(zones=[PRESS, STORE | {"max_people": 9}])
    save(409, {"prefer": "mine", "seen_version": 2}, zones=[PRESS | {"max_people": 4}, STORE | {"max_people": 7}])


def test_the_editor_is_told_of_others_changes_even_when_its_own_save_adds_nothing(save):
    assert not save(zones=[PRESS | {"max_people": 1}, STORE | {"max_people": 9}])["merged"]
    assert save(zones=[PRESS | {"max_people": 1}, STORE])["merged"]


def test_deleting_what_someone_else_has_just_changed_is_a_conflict(save):
    save(zones=[PRESS | {"max_stay_s": 60}, STORE])
    assert save(409, zones=[STORE])["conflicts"][0]["name"] == "Press"


def test_deleting_a_zone_takes_it_out_of_the_shifts(save, workshop):
    save(zones=[STORE])
    assert workshop.plan.shifts[0].operations == {}


def test_two_new_zones_with_one_slug_are_both_kept_and_a_repeated_save_adds_nothing(save, workshop):
    first, second = ({"slug": "zone-3", "name": name, "polygon": box(5, 5, 7, 7)} for name in ("First", "Second"))
    for zone in (first, first, second):
        save(zones=[PRESS, STORE, zone])
    assert [(zone.slug, zone.name) for zone in workshop.plan.zones[2:]] == [("zone-3", "First"), ("zone-3-2", "Second")]


def test_changes_to_different_walls_merge_and_to_the_same_one_conflict(save, workshop):
    save(walls=[NORTH | {"height_m": 5}, SOUTH])
    save(409, walls=[NORTH | {"height_m": 6}, SOUTH])
    save(walls=[NORTH, SOUTH | {"height_m": 1}])
    assert sorted(wall.height_m for wall in workshop.plan.walls) == [1, 5]


@pytest.mark.parametrize(
    ("drawing", "cause"),
    [
        ({"cameras": []}, "not part of a drawing"),
        ({"zones": [PRESS | {"polygon": [[0, 0], [4, 4], [4, 0], [0, 4]]}]}, "crosses itself"),
        ({"zones": [7]}, "expected an object"),
        ({"floor": None}, "floor"),
        ({"hall_model": {"asset": "elsewhere.glb"}}, "Upload it again"),
    ],
)
def test_a_faulty_drawing_changes_nothing(save, workshop, drawing, cause):
    assert cause in save(400, **drawing)["detail"]
    assert workshop.version == 1
