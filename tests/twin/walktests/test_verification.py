from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from tests.workshops import hall_document, set_source
from twin.accounts.models import AuditEntry
from twin.layout.plans import edit_plan
from twin.plan.files import parse_plan
from twin.walktests.listener import WalkTestListener, clerk

TEST = "/api/v1/workshops/hall/zones/press/walk-test/"
ROUND = [(1.8, 1.8), (4.2, 1.8), (4.2, 3), (1.8, 3), (1.8, 4.2), (4.2, 4.2)]
SOURCE = "rtsp://admin:old@cam.test/main"
[CEILING] = hall_document()["cameras"]
PRESS, STORE = hall_document()["zones"]


class Walker:
    def __init__(self, client, live):
        self.client, self.live = client, live

    def walk(self, corners=ROUND):
        self.client.post(f"{TEST}steps/", {"pose": "walk"})
        self.live.run(1.2, corners[:1])
        for start, end in pairwise(corners):
            for spot in np.linspace(start, end, 10):
                self.live.run(0.2, [spot])
        self.live.run(1, corners[-1:])
        self.client.post(f"{TEST}stop/")

    def hold(self, pose, seen=True):
        self.client.post(f"{TEST}steps/", {"pose": pose})
        self.live.run(3, ROUND[-1:])
        self.live.run(13.5, ROUND[-1:] if seen else [])

    def sign(self, note=""):
        return self.client.post(f"{TEST}sign-off/", {"note": note})

    def do_all(self):
        self.walk()
        self.hold("crouch")
        self.hold("lie")

    def report(self):
        return self.client.get(TEST).json()

    def verified(self, **scene):
        return self.live.run(1.2, **scene).snapshot["zones"]["press"]["verified"]


@pytest.fixture
def walker(api_as, live, workshop, monkeypatch):
    monkeypatch.setattr("twin.walktests.api.time", SimpleNamespace(time=lambda: live.now))
    set_source(workshop, "ceiling", SOURCE)
    return Walker(api_as("safety"), live)


@pytest.fixture
def signed(walker):
    walker.do_all()
    assert walker.sign().json()["verified"]
    return walker


def replan(workshop, **changes):
    edit_plan(workshop, lambda _: parse_plan(hall_document(**changes)), None)


def test_a_zone_is_verified_only_once_it_is_walked_crouched_and_lain_in_and_signed_off(walker):
    assert "No walk test is in progress" in walker.sign().text
    walker.walk()
    walker.hold("crouch")
    assert "must walk, crouch and lie" in walker.sign("fine").text
    walker.hold("lie")
    assert not walker.verified()
    test = walker.sign().json()["test"]
    assert (test["concerns"], test["walked_share"] > 0.9) == ([], True)
    walker.live.restart()
    zones = walker.live.run(0.2).snapshot["zones"]
    assert (zones["press"]["verified"], zones["store"]["verified"]) == (True, False)
    assert AuditEntry.objects.filter(action="Walk test signed off", subject="Press").exists()


def test_losses_are_shown_where_they_happened_and_signing_over_them_takes_a_note(walker):
    walker.walk(ROUND[-2:])
    walker.hold("crouch")
    walker.hold("lie", seen=False)
    test = walker.report()["test"]
    [loss] = test["steps"][2]["losses"]
    assert loss["at"] == pytest.approx(ROUND[-1], abs=0.3)
    assert loss["duration_s"] == pytest.approx(10, abs=0.5)
    lying, walking = test["concerns"]
    assert "lying down was lost" in lying
    assert "of the zone was walked" in walking
    assert "raised concerns" in walker.sign("  ").text
    assert walker.sign("Workers here wear fall alarms.").json()["verified"]


def test_a_step_that_the_engine_did_not_watch_does_not_count(walker):
    walker.walk()
    walker.hold("crouch")
    walker.client.post(f"{TEST}steps/", {"pose": "lie"})
    assert "Finish the step" in walker.sign().text
    walker.live.now += 20
    assert walker.report()["test"]["done"] == ["walk", "crouch"]


def test_a_moved_camera_unverifies_its_zones_at_once_and_for_good(signed):
    assert not signed.live.run(0.2, status="moved").snapshot["zones"]["press"]["verified"]
    signed.live.restart()
    assert not signed.verified()
    assert "“Ceiling” has moved" in signed.report()["reason"]
    signed.do_all()
    signed.sign()
    assert signed.verified()


def test_a_change_to_what_was_tested_unverifies_the_zone(signed, workshop):
    shifted = CEILING | {"calibration": CEILING["calibration"] | {"translation": [-6.1, 4, 8]}}
    rack = {"slug": "rack", "name": "Rack", "polygon": [[5, 0], [5.5, 0], [5.5, 6], [5, 6]], "height_m": 5}
    changes = {
        "redrawn": {"zones": [PRESS | {"polygon": [[1, 1], [6, 1], [6, 5], [1, 5]]}]},
        "recalibrated": {"cameras": [shifted]},
        "was not part": {"cameras": [CEILING, CEILING | {"slug": "second"}]},
        "hide more": {"machines": [rack]},
        "another source": {"cameras": [CEILING | {"source": "rtsp://other.test/main"}]},
        "no longer sees": {"cameras": []},
    }
    for reason, change in changes.items():
        replan(workshop, **change)
        assert not signed.verified()
        assert reason in signed.report()["reason"]


def test_a_new_limit_name_or_password_and_a_spell_of_darkness_leave_it_verified(signed, workshop):
    camera = CEILING | {"name": "Roof", "source": SOURCE.replace("old", "new")}
    replan(workshop, zones=[PRESS | {"max_people": 9}, STORE], cameras=[camera])
    assert signed.verified(status="dark")
    signed.client.delete(f"{TEST}sign-off/")
    assert not signed.verified()


def test_a_test_during_which_the_zone_changed_must_be_started_again(walker, workshop):
    walker.do_all()
    replan(workshop, zones=[PRESS | {"polygon": [[1, 1], [6, 1], [6, 5], [1, 5]]}])
    assert "out of date" in walker.sign("fine").text
    assert walker.client.delete(TEST).json()["test"] is None
    replan(workshop, cameras=[])
    assert "No calibrated camera" in walker.client.post(f"{TEST}steps/", {"pose": "walk"}).text


def test_the_engine_waits_for_no_database_and_a_camera_that_moves_for_a_moment_still_counts(
    signed, live, workshop, monkeypatch, django_assert_num_queries
):
    listener = WalkTestListener(live.running.workshop)
    monkeypatch.setattr(clerk, "on_duty", True)

    def verified(status):
        tick = live.run(0.2, status=status)
        with django_assert_num_queries(0):
            listener.tick(live.running.engine.plan, tick)
        return tick.snapshot["zones"]["press"]["verified"]

    verified("ok")
    listener.work()
    assert [verified(status) for status in ("ok", "moved", "ok")] == [True, False, False]
    listener.work()
    assert not verified("ok") and workshop.walk_tests.get().lapse == "moved"
