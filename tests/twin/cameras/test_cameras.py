from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from tests.ports import free_port
from tests.twin.cameras.conftest import HALL
from twin.accounts.models import AuditEntry
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.cameras.models import Video, videos_folder
from twin.cameras.videos import sweep_videos
from twin.live.cameras import receive
from twin.observations import Observation

SECRET = "Tr0ub4dor"


def network(url="rtsp://cam.test/main", **more):
    return {"kind": "network", "url": url, "user": "admin", "password": SECRET, **more}


def add(client, source, name="Dock", **more):
    return client.post(f"{HALL}cameras/", {"name": name, "source": source, **more})


def source_of(workshop, slug="dock"):
    return workshop.camera_links.get(slug=slug).source


def test_a_password_reaches_the_edge_and_nothing_else(safety, workshop, api_as, client_as, caplog):
    edge, secret = create_token("Line PC", Role.EDGE, None)
    url = f"rtsp://127.0.0.1:{free_port()}/main"
    shown = [add(safety, network(url), edge=edge.pk), safety.post(f"{HALL}connection-tests/", {"camera": "dock"})]
    assert "refused" in shown[1].json()["problem"]
    admin = client_as("admin")
    shown += [admin.get(HALL + path) for path in ("cameras/", "cameras/dock/", "plan/", "file/")]
    shown += [admin.get(f"/workshops/hall/cameras/{path}") for path in ("", "dock/", "dock/calibrate/")]
    assert all(answer.status_code < 300 and SECRET not in answer.text for answer in shown)
    assert SECRET not in str(list(AuditEntry.objects.values())) + caplog.text
    assert "127.0.0.1" not in api_as("viewer").get(f"{HALL}cameras/").text
    [assigned] = APIClient(headers={"Authorization": f"Bearer {secret}"}).get("/api/v1/edge/cameras/").json()
    assert assigned["source"] == url.replace("://", f"://admin:{SECRET}@")


@pytest.mark.parametrize(
    "form", ["{}", "file:{}", "file://{}", "concat:{}", "subfile,,start,0,end,0,,:{}", "simulator:x"]
)
def test_an_address_cannot_name_a_file_on_the_server(safety, clip, tmp_path, form):
    (tmp_path / "private.mp4").write_bytes(clip)
    source = {"kind": "network", "url": form.format(tmp_path / "private.mp4")}
    assert add(safety, source).status_code == 400
    tested = safety.post(f"{HALL}connection-tests/", {"source": source}).json()
    assert "starts with rtsp://" in tested["problem"]
    assert tested["picture"] is None


def test_an_uploaded_video_is_tested_labelled_as_a_recording_and_deleted_with_its_camera(
    safety, workshop, upload, clip, client_as, django_capture_on_commit_callbacks
):
    source = {"kind": "video", "video": upload(clip, "../../夜班.mp4").json()["id"]}
    [file] = videos_folder().glob("*/*")
    assert file.read_bytes() == clip
    tested = safety.post(f"{HALL}connection-tests/", {"source": source}).json()
    assert (tested["image_size"], tested["picture"][:15]) == ([320, 240], "data:image/jpeg")
    assert add(safety, source).json()["recording"]
    assert "Recording" in client_as("viewer").get("/workshops/hall/cameras/").text
    assert safety.patch(f"{HALL}cameras/dock/", {"source": {"kind": "video"}}).json()["recording"]
    with django_capture_on_commit_callbacks(execute=True):
        assert safety.delete(f"{HALL}cameras/dock/").status_code == 204
    assert not file.exists()


@pytest.mark.parametrize("kind", ["text", "cut short", "playlist"])
def test_a_file_that_is_no_whole_video_is_refused_by_name_and_not_kept(upload, clip, tmp_path, kind):
    (tmp_path / "private.mp4").write_bytes(clip)
    playlist = f"ffconcat version 1.0\nfile '{tmp_path}/private.mp4'\n".encode()
    answer = upload(
        {"text": b"Minutes of the meeting", "cut short": clip[: len(clip) // 2], "playlist": playlist}[kind]
    )
    assert answer.status_code == 400
    assert answer.json()["detail"].startswith("shift 3.mp4: ")
    assert not list(videos_folder().iterdir())


def test_an_upload_takes_a_repeated_part_but_no_gap_and_no_excess(safety, clip):
    assert "at most 4 GB" in safety.post(f"{HALL}videos/", {"name": "a.mp4", "size": 5 * 2**30}).text
    video = safety.post(f"{HALL}videos/", {"name": "a.mp4", "size": len(clip)}).json()["id"]

    def put(offset, data):
        return safety.put(f"{HALL}videos/{video}/?offset={offset}", data, content_type="application/octet-stream")

    assert [put(0, clip[:100]).json()["received"] for _ in range(2)] == [100, 100]
    assert "Upload a video first" in add(safety, {"kind": "video", "video": video}).text
    assert [put(200, clip[200:]).status_code, put(100, clip).status_code, put("x", clip).status_code] == [400] * 3
    assert put(100, clip[100:]).json()["ready"]


def test_uploads_that_no_camera_uses_are_swept_after_a_day(safety, upload, clip):
    used, _, recent = (upload(clip).json()["id"] for _ in range(3))
    add(safety, {"kind": "video", "video": used})
    Video.objects.exclude(pk=recent).update(created=timezone.now() - timedelta(hours=25))
    sweep_videos()
    assert {folder.name for folder in videos_folder().iterdir()} == {key.replace("-", "") for key in (used, recent)}


def test_a_change_keeps_the_password_and_the_calibration(safety, workshop):
    safety.patch(f"{HALL}cameras/ceiling/", {"source": network()})
    changes = {"name": "Roof", "fps": 2.5, "source": network("rtsp://cam.test/sub", password="")}
    changed = safety.patch(f"{HALL}cameras/ceiling/", changes).json()
    assert (changed["name"], changed["fps"], changed["calibrated"]) == ("Roof", 2.5, True)
    assert source_of(workshop, "ceiling") == f"rtsp://admin:{SECRET}@cam.test/sub"


def test_names_must_differ_and_any_name_gets_a_short_one(safety, workshop):
    assert [add(safety, {"kind": "usb", "usb": 2}, name).json()["slug"] for name in ("东门", "西门")] == [
        "camera",
        "camera-2",
    ]
    assert source_of(workshop, "camera") == "usb:2"
    assert "already a camera" in add(safety, {"kind": "external"}, "CEILING").text
    assert add(safety, {"kind": "external"}, slug="ceiling").status_code == 400
    assert add(safety, {"kind": "external"}, fps="nan").status_code == 400


def test_only_a_live_camera_goes_to_another_edge_and_only_to_an_edge(safety, upload, clip):
    edge, viewer = (create_token("PC", role, None)[0].pk for role in (Role.EDGE, Role.VIEWER))
    assert add(safety, network(), edge=viewer).status_code == 400
    assert "only the server" in add(safety, {"kind": "video", "video": upload(clip).json()["id"]}, edge=edge).text
    assert add(safety, network(), edge=edge).json()["edge"] == edge
    assert safety.patch(f"{HALL}cameras/dock/", {"fps": 3}).json()["edge"] == edge
    assert safety.patch(f"{HALL}cameras/dock/", {"edge": None}).json()["edge"] is None


def test_health_says_what_to_do(safety, live):
    def health():
        return safety.get(f"{HALL}camera-health/").json()["ceiling"]

    assert health()["status"] == "unknown"
    live.run(2)
    assert (health()["status"], health()["advice"], health()["wants_calibration"]) == ("ok", "", False)
    for dropped, slowed, advice in ((0, False, "So large a picture"), (20, True, "overloaded")):
        seen = Observation(camera="ceiling", time=live.now, boxes=[], image_size=(3840, 2880), dropped=dropped)
        receive("hall", [seen], live.now)
        live.run(0.2, None)
        assert (health()["status"], health()["slowed"]) == ("ok", slowed) and advice in health()["advice"]
    live.run(6)
    assert (health()["slowed"], health()["advice"]) == (False, "")
    live.run(1, status="moved")
    assert "recalibrate" in health()["advice"]
    assert health()["wants_calibration"]
    problem = {"template": "%(source)s: 100% gone %(missing)s%9999999d", "fields": {"source": "usb:0"}}
    receive("hall", [Observation(camera="ceiling", time=live.now, status="offline", problem=problem)], live.now)
    live.run(0.2, None)
    assert health()["problem"] == "usb:0: 100% gone %9999999d"


def test_the_list_takes_no_more_queries_for_more_cameras(safety, django_assert_max_num_queries):
    for number in range(10):
        add(safety, network(), f"Dock {number}")
    with django_assert_max_num_queries(5):
        assert len(safety.get(f"{HALL}cameras/").json()) == 11


def test_coverage_tells_what_a_failed_camera_would_hide(safety):
    whole, without = (safety.get(f"{HALL}coverage/{query}").json() for query in ("", "?without=ceiling"))
    assert whole["zones"][0] == {
        "slug": "press",
        "name": "Press",
        "blind_share": 0,
        "covered": True,
        "cameras": {"ceiling": 1},
    }
    assert (without["floor_blind_share"], without["zones"][0]["covered"]) == (1, False)
    assert sorted(without["blind"][0][0]) == [[0, 0], [0, 8], [12, 0], [12, 8]]
