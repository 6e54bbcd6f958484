import pytest

from tests.pasts import AISLE
from tests.workshops import IN_PRESS, IN_STORE, hall_document
from twin.history.recorder import recorders
from twin.live.snapshots import forget_snapshot
from twin.plan.files import parse_plan


@pytest.fixture
def muster(workshop, api_as, monkeypatch):
    monkeypatch.setattr("twin.live.snapshots.STALE_AFTER_S", 3600)  # the engine's clock is moved by hand
    client = api_as("viewer")

    def read():
        if recorder := recorders.get(workshop.pk):
            recorder.flush()
        answer = client.get("/api/v1/workshops/hall/muster/").json()
        return answer | {"areas": {area["slug"]: area for area in answer["areas"]}}

    return read


def statuses(answer):
    return {slug: (area["status"], area["count"]) for slug, area in answer["areas"].items()}


def test_people_outside_every_zone_count_too(live, muster):
    live.run(2, [*IN_PRESS[:2], AISLE])
    answer = muster()
    assert (answer["total"], answer["lower_bound"]) == (3, False)
    assert statuses(answer) == {"press": ("occupied", 2), "": ("occupied", 1), "store": ("clear", 0)}


@pytest.mark.parametrize("failure", [{"people": None}, {"people": [], "status": "dark"}])
def test_an_unseen_area_keeps_its_last_count_and_is_never_clear(live, muster, failure):
    live.run(3, [*IN_PRESS[:2], AISLE])
    failed = live.now
    tick = live.run(20, **failure)
    answer = muster()
    assert (answer["total"], answer["lower_bound"]) == (None, True)
    assert set(statuses(answer).values()) == {("unseen", None)}
    last = {slug: area["earlier"] for slug, area in answer["areas"].items()}
    assert {slug: [each["count"] for each in some] for slug, some in last.items()} == {
        "press": [2],
        "": [1],
        "store": [0],
    }
    assert last["press"][0]["time"] == pytest.approx(failed, abs=5)
    assert tick.snapshot["zones"]["press"]["last_count"] == 2


def test_last_counts_outlive_a_crash_but_never_as_live_counts(live, muster):
    live.run(3, IN_STORE[:3])
    muster()
    live.restart()
    forget_snapshot("hall")
    stopped = muster()
    live.run(10, None)
    for answer, running in ((stopped, False), (muster(), True)):
        assert (answer["live"], answer["total"], statuses(answer)["store"]) == (running, None, ("unseen", None))
        assert answer["areas"]["store"]["earlier"][0]["count"] == 3


def test_an_area_that_is_seen_again_drops_its_last_count(live, muster):
    live.run(3, IN_PRESS[:2])
    live.run(10, None)
    live.run(10, [])
    answer = muster()
    assert (answer["total"], answer["lower_bound"], answer["areas"]["press"]["earlier"]) == (0, False, [])
    assert statuses(answer)["press"] == ("clear", 0)


class TestAFloorLargerThanTheCamerasSee:
    @pytest.fixture
    def plan(self):
        document = hall_document(floor=[[0, 0], [40, 0], [40, 8], [0, 8]])
        document["zones"].append({"slug": "yard", "name": "Yard", "polygon": [[30, 1], [38, 1], [38, 7], [30, 7]]})
        return parse_plan(document)

    def test_the_total_is_a_lower_bound_and_what_no_camera_reaches_is_not_clear(self, live, muster):
        live.run(3, IN_PRESS[:1])
        answer = muster()
        assert (answer["total"], answer["lower_bound"]) == (1, True)
        expected = {"press": ("occupied", 1), "store": ("clear", 0), "yard": ("unseen", None), "": ("unseen", 0)}
        assert statuses(answer) == expected

    def test_an_area_only_ever_seen_in_part_still_has_a_last_count(self, live, muster):
        live.run(3, [AISLE])
        live.run(10, None)
        (last,) = muster()["areas"][""]["earlier"]
        assert (last["count"], last["covered"]) == (1, False)
