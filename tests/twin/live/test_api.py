import json
import time

import cv2
import numpy as np
import pytest

from tests.workshops import IN_PRESS, observations_of
from twin.live import snapshots
from twin.live.cameras import MOST_WAITING, latest_picture, receive, take_waiting
from twin.live.clocks import SenderClock

HALL = "/api/v1/workshops/hall/"
PICTURE = f"{HALL}cameras/ceiling/picture/"
JPEG = cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes()


def seen(at, camera="ceiling"):
    return {"camera": camera, "time": at, "boxes": []}


def ages():
    return [arrived - observation.time for arrived, observation in take_waiting("hall", ["ceiling"])]


def test_the_snapshot_is_unknown_before_the_engine_runs_and_after_it_stops(live, api_as, monkeypatch):
    def press():
        zone = api_as("viewer").get(f"{HALL}snapshot/").json()["zones"]["press"]
        return zone["count"], zone["state"]

    assert press() == (None, "unknown")
    live.run(3, IN_PRESS[:1])
    assert press() == (1, "ok")
    monkeypatch.setattr(snapshots, "STALE_AFTER_S", -1)
    live.run(0.2, IN_PRESS[:1])
    assert press() == (None, "unknown")


def test_no_count_survives_a_restart(live):
    live.run(3, IN_PRESS[:1])
    live.restart()
    snapshot = live.run(0.2, None).snapshot
    assert (snapshot["people"], snapshot["zones"]["press"]["count"]) == ([], None)


@pytest.mark.parametrize("skew_s", [-3600, 0, 3600])
def test_a_senders_clock_is_taken_out_but_its_lag_is_not(workshop, api_as, skew_s):
    theirs = time.time() + skew_s
    api_as("edge").post(f"{HALL}observations/", [seen(theirs - 9), seen(theirs)], headers={"X-Sent-At": str(theirs)})
    assert ages() == pytest.approx([9, 0], abs=1e-3)


def test_a_time_in_the_future_cannot_keep_a_camera_fresh(workshop, api_as):
    api_as("edge").post(f"{HALL}observations/", [seen(4e9), seen(4e9 + 1)])
    assert ages() == pytest.approx([1, 0], abs=1e-3)


def test_a_request_that_sat_in_a_queue_does_not_look_fresh():
    clock = SenderClock()
    assert clock.offset_s(sent_at=0, now=100) == 100
    assert clock.offset_s(sent_at=1, now=130) == 100


def test_a_clock_that_is_set_back_is_followed_within_seconds():
    clock = SenderClock()
    clock.offset_s(sent_at=100, now=100)
    assert [clock.offset_s(now - 60, now) for now in range(101, 113)][-1] == 60


def test_observations_do_not_pile_up_for_a_stopped_engine(plan):
    for second in range(3 * MOST_WAITING):
        receive("hall", observations_of(plan, [], second), second)
    assert len(ages()) == MOST_WAITING


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("[{", "Invalid JSON"),
        (json.dumps(seen(1)), "square brackets"),
        ('[{"camera": "ceiling", "time": 1, "boxs": []}]', "boxes is missing"),
        ('[{"camera": "ceiling", "time": NaN, "boxes": []}]', "0.time"),
        (json.dumps([seen(1, "celing")]), "no camera “celing”"),
        ("[" * 10_000, "Invalid JSON"),
    ],
    ids=["cut", "object", "misspelt", "nan", "camera", "deep"],
)
def test_bad_observations_are_a_400_with_the_cause(workshop, api_as, body, told):
    response = api_as("edge").post(f"{HALL}observations/", body, content_type="application/json")
    assert response.status_code == 400
    assert told in response.json()["detail"]


def test_an_unknown_camera_does_not_cost_the_others_their_observations(workshop, api_as):
    response = api_as("edge").post(f"{HALL}observations/", [seen(1, "removed"), seen(1)])
    assert (response.status_code, response.json()["ignored"], len(ages())) == (202, ["removed"], 1)


def test_too_large_a_body_is_refused_unread(workshop, api_as):
    assert api_as("edge").post(f"{HALL}observations/", b" " * 9_000_000, content_type="text/json").status_code == 413


def test_looking_at_a_camera_asks_its_edge_for_pictures(workshop, api_as):
    edge, viewer = api_as("edge"), api_as("viewer")
    assert edge.post(f"{HALL}observations/", []).json()["pictures_wanted"] == []
    assert viewer.get(PICTURE).status_code == 204
    assert edge.post(f"{HALL}observations/", []).json()["pictures_wanted"] == ["ceiling"]

    headers = {"X-Boxes": "[[1,2,30,40,0.9],[5,5,9,9,0.1]]", "X-Time": "70", "X-Sent-At": "100"}
    assert edge.put(PICTURE, JPEG, content_type="image/jpeg", headers=headers).status_code == 204
    shown = viewer.get(PICTURE)
    assert (shown.content, json.loads(shown["X-Boxes"])) == (JPEG, [[1, 2, 30, 40, 0.9]])
    assert float(shown["X-Time"]) <= time.time() - 29.9
    kept = latest_picture("hall", "ceiling")
    assert (kept.size_wh, len(kept.boxes)) == ((64, 48), 2)  # a faint box is still a head to blur


@pytest.mark.parametrize(
    ("body", "headers"),
    [(b"<html>", {}), (JPEG, {"X-Boxes": "[[1]]"}), (JPEG, {"X-Time": "noon"}), (JPEG, {"X-Status": "fine"})],
    ids=["html", "boxes", "time", "status"],
)
def test_a_bad_picture_is_refused(workshop, api_as, body, headers):
    assert api_as("edge").put(PICTURE, body, content_type="image/jpeg", headers=headers).status_code == 400
    assert latest_picture("hall", "ceiling") is None
