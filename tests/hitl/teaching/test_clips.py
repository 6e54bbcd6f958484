import time
from datetime import timedelta

import cv2
import pytest
from django.utils import timezone

from hitl.review.models import Item
from hitl.teaching.models import Clip
from hitl.teaching.syllabus import classes, remove_class
from hitl.teaching.upkeep import expire, give_up_on_clips
from tests.benches import API
from tests.videos import scene, write_video
from twin.cameras.models import Video
from twin.layout.plans import edit_plan
from twin.registry.models import Task
from twin.workstations.benches import SetUp, set_up
from twin.workstations.models import Bench
from vision.errors import InputError
from vision.video.sources import probe

CUT = {"start": 0.5, "end": 1.0, "action": "Cut"}


def address(clip):
    return f"/api/v1/workshops/hall/clips/{clip.pk}/"


def report(edge):
    answer = edge.post(API + "reports/", {"time": time.time(), "status": "ok"}).json()
    Bench.objects.update(heard=time.time() + 600)  # however slow this machine is
    return answer


def test_an_upload_becomes_a_video_that_browsers_play_and_seek(clip, api, api_as):
    assert (clip.name, clip.state, clip.seconds, clip.from_camera) == (
        "phone",
        "ready",
        pytest.approx(2, abs=0.1),
        True,
    )
    assert probe(str(clip.path)).codec == "h264"
    part = api.get(address(clip) + "video/", headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.getvalue()) == (206, b"ftyp")
    assert api_as("viewer").get(address(clip) + "video/").status_code == 403
    assert not Video.objects.exists()


def test_a_video_that_is_too_long_is_refused_by_its_name(upload, tmp_path):
    long = write_video(tmp_path / "long.mp4", [scene()[:16, :16].copy()] * 700, fps=1).read_bytes()
    assert upload(long, "whole shift.mp4").json()["detail"] == "whole shift.mp4: a clip may last 10 minutes."
    assert not Clip.objects.exists() and not Video.objects.exists()


def test_marks_are_checked_and_never_overwrite_newer_ones(clip, api):
    for marks, cause in [
        ([CUT | {"action": "Weld"}], "no action “Weld”"),
        ([CUT | {"end": 0.55}], "must last 0.1 s"),
        ([CUT | {"end": 9}], "within the clip"),
        ([CUT | {"start": 0.9, "end": 1.5}, CUT], "overlap at 0.9 s"),
    ]:
        assert cause in api.patch(address(clip), {"marks": marks}).json()["detail"]
    assert api.patch(address(clip), {"marks": [CUT], "revision": 0}).json()["revision"] == 1
    assert "Someone else" in api.patch(address(clip), {"marks": [], "revision": 0}).json()["detail"]
    assert api.get(address(clip)).json()["marks"] == [CUT]
    with pytest.raises(InputError, match="marked in the examples"):
        remove_class(clip.bench.slot(Task.ACTIONS), "Cut", None)


def test_a_class_is_listed_once_however_it_is_typed(bench, api):
    remove_class(bench.slot(Task.ACTIONS), "Cut", None)
    api.patch(API + "teaching/", {"actions": [" fit-SCREW", "Idle", "Reach  in"]})
    assert classes(bench.slot(Task.ACTIONS)) == ["Take part", "Fit screw", "Tighten", "Put down", "Reach in"]


def test_the_edge_records_when_asked_and_its_clip_is_kept_as_it_came(bench, api, api_as, video):
    edge = api_as("edge")
    assert "nothing can be recorded" in api.post(API + "clips/", {"seconds": 20}).json()["detail"]
    assert report(edge)["record"] is None
    clip = Clip.objects.get(pk=api.post(API + "clips/", {"seconds": 20}).json()["id"])
    assert "already" in api.post(API + "clips/", {"seconds": 20}).json()["detail"]
    api.patch(address(clip), {"finish": True})
    assert report(edge)["record"] == {"id": clip.pk, "seconds": 20, "finish": True}
    for body in (video, b"sent again"):
        assert edge.put(f"{API}clips/{clip.pk}/", body, content_type="video/mp4").status_code == 204
    assert clip.path.read_bytes() == video
    assert report(edge)["record"] is None


def test_a_recording_that_never_comes_fails_with_a_reason(bench, api, api_as):
    report(api_as("edge"))
    api.post(API + "clips/", {"seconds": 600})
    give_up_on_clips(timezone.now() + timedelta(minutes=5))
    assert Clip.objects.get().state == "recording"
    give_up_on_clips(timezone.now() + timedelta(minutes=12))
    assert "never arrived" in Clip.objects.get().error_text


def test_a_frame_goes_to_the_canvas_cut_to_the_region(bench, clip, api):
    set_up(bench, SetUp(camera="close", region=(0.5, 0, 1, 1)), None)
    for moment, seed in ((1.25, 0), (1.35, 1), (60, 1)):
        [pk] = api.post(address(clip) + "frames/", {"task": "tools", "time": moment}).json()["items"]
        picture = cv2.imread(Item.objects.get(pk=pk, task="tools", subject="bench").sample.path)
        assert cv2.absdiff(picture, scene(seed)[:, 160:]).mean() < 15
    twice = [api.post(address(clip) + "frames/", {"task": "gestures", "count": 4}).json()["items"] for _ in range(2)]
    assert twice[0] == twice[1] and len(set(twice[0])) == 4


def test_clips_are_deleted_in_time_and_so_is_a_workstation_that_is_gone(
    workshop, clip, django_capture_on_commit_callbacks
):
    Clip.objects.update(marks=[CUT])
    expire(timezone.now() + timedelta(days=31))
    assert clip.path.exists()
    Clip.objects.update(marks=[])
    edit_plan(workshop, lambda plan: plan.model_copy(update={"workstations": ()}), None)
    with django_capture_on_commit_callbacks(execute=True):
        expire(timezone.now() + timedelta(days=31))
    assert not clip.path.exists() and Bench.objects.exists()
    expire(timezone.now() + timedelta(days=366))
    assert not Bench.objects.exists()
