import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.benches import API, PAGES, STEPS, event
from twin.accounts.models import AuditEntry, Token
from twin.accounts.tokens import create_token
from twin.live.cameras import receive
from twin.observations import Observation
from twin.workstations.jobs import jobs_for
from twin.workstations.models import Span

REPORT = {"time": 1000.0, "status": "ok", "action": "take", "view": "steep", "joints": [[0.5, 0.5, 0.9]] * 18}


def test_a_station_camera_is_healthy_without_calibration_and_is_no_evidence(workshop, live, client_as, api_as):
    receive("hall", [Observation(camera="close", time=live.now, boxes=[[100, 50, 200, 300, 0.9]])], live.now)
    snapshot = live.run(1, None).snapshot
    assert snapshot["cameras"]["close"]["status"] == "ok"
    assert (snapshot["people"], snapshot["zones"]["press"]["state"]) == ([], "unknown")
    assert not api_as("viewer").get("/api/v1/workshops/hall/camera-health/").json()["close"]["wants_calibration"]
    assert api_as("viewer").get("/api/v1/workshops/hall/muster/").json()["total"] is None
    for page in ("setup", "coverage"):
        assert b"Close" not in client_as("safety").get(f"/workshops/hall/{page}/").content.split(b"<main")[1]


def test_the_edge_is_given_the_region_and_the_models_in_service(bench, api_as):
    assert api_as("quality").put(API, {"camera": "close", "region": [0.1, 0, 0.9, 0.8]}).status_code == 200
    [job] = jobs_for(Token())
    assert (job.camera, job.settings["region"], list(job.models)) == ("close", [0.1, 0, 0.9, 0.8], ["actions"])
    assert AuditEntry.objects.filter(action="Workstation set up").latest("pk").changes.keys() == {"region"}
    api_as("quality").put(API, {})
    assert not list(jobs_for(Token()))
    assert api_as("viewer").get("/api/v1/workshops/hall/workstations/").json()[0]["status"] is None


def test_a_report_from_a_wrong_clock_shows_live_and_warns_of_the_view(bench, api_as, monkeypatch):
    for patience in ("SILENT_S", "WATCHED_FOR_S"):
        monkeypatch.setattr(f"twin.workstations.present.{patience}", 600)
    edge, viewer = api_as("edge"), api_as("viewer")
    assert viewer.get(API + "present/").json()["problem"].startswith("No word")
    body = REPORT | {"events": [event("action.started", "take", 999.5)]}
    assert edge.post(API + "reports/", body, headers={"X-Sent-At": "1000"}).json()["watched"]
    assert Span.objects.get(kind="action").start > time.time() - 600
    present = viewer.get(API + "present/").json()
    assert (len(present["joints"]), present["steps"][0]["state"]) == (18, "doing")
    assert "too steeply" in present["advice"]


def test_only_the_edge_that_has_the_camera_may_report(workshop, bench, api_as):
    workshop.camera_links.filter(slug="close").update(token=create_token("other", "edge", None)[0])
    assert api_as("edge").post(API + "reports/", REPORT).status_code == 403


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("", {"camera": "nowhere"}, "no camera nowhere"),
        ("", {"region": [0.5, 0, 0.51, 1]}, "region is too small"),
        ("", {"keep_days": 0}, "keep_days"),
        ("procedure/", {"steps": [{"action": "idle"}]}, "means doing nothing"),
        ("procedure/", {"steps": [{"action": "a", "most_s": -1}]}, "steps.0.most_s"),
        ("procedure/", {"steps": [{"action": "a", "max_s": 4}]}, "steps.0.max_s"),
        ("procedure/", {"steps": [{"action": "a\0"}]}, "steps.0.action"),
        ("procedure/", [], "object"),
        ("part/", {"part": "a\nb"}, "one line"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_changes_nothing(bench, api_as, path, body, cause):
    answer = api_as("safety").put(API + path, body)
    assert answer.status_code == 400 and cause in answer.json()["detail"]
    bench.refresh_from_db()
    assert (bench.camera, len(bench.procedure.steps)) == ("close", 3)


def test_pages_and_lists_take_no_more_queries_with_more_cycles(edge, client_as):
    client = client_as("viewer")
    addresses = [PAGES, PAGES + "cycles/", "/workshops/hall/workstations/", "/api/v1/workshops/hall/cycles/"]

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert all(client.get(address).status_code == 200 for address in addresses)
        return len(made)

    edge.now -= 600
    edge.do("take", "put", *STEPS, seconds=1)
    queries()
    few = queries()
    edge.do(*("take", "put") * 5, seconds=1)
    assert queries() == few
    found = client.get("/api/v1/workshops/hall/cycles/?outcome=deviated&station=bench").json()
    assert (found["count"], found["results"][0]["deviations"][0]["text"]) == (5, "“screw” was skipped.")
