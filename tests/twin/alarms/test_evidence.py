from datetime import timedelta

import cv2
import numpy as np
import pytest
from django.utils import timezone

from tests.workshops import IN_PRESS, observations_of
from twin.alarms import retention
from twin.alarms.models import Alarm, Evidence
from twin.alarms.pictures import evidence_jpeg
from twin.live.cameras import Picture, keep_picture, latest_picture, wanted_cameras
from twin.operations.edits import set_policy
from twin.plan.cameras import Camera
from vision.camera import CameraModel

NOISE = cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 256, (720, 960, 1), np.uint8))[1].tobytes()


def sharp(jpeg, u, v):
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    return bool(image[round(v) - 2 : round(v) + 3, round(u) - 2 : round(u) + 3].std() > 25)


def film(live, plan, seconds, people):
    boxes = [(*np.multiply(box[:4], 0.75), box[4]) for box in observations_of(plan, people, 0)[0].boxes]
    for _ in range(seconds * 5):
        keep_picture("hall", "ceiling", Picture(NOISE, (960, 720), boxes, live.now))
        live.run(0.2, people)


@pytest.mark.parametrize("blur", [True, False])
def test_pictures_are_kept_of_the_opening_and_of_the_peak(live, workshop, plan, blur):
    if not blur:
        set_policy(workshop, {"blur_heads": False}, None)
    film(live, plan, 3, IN_PRESS[:3])
    film(live, plan, 3, IN_PRESS)
    first, peak = Alarm.objects.get().evidence.all()
    assert (first.at_peak, peak.at_peak, peak.blurred) == (False, True, blur)
    heads = plan.cameras[0].model().project([(x, y, 1.6) for x, y in IN_PRESS]) * 0.75
    assert [sharp(peak.jpeg, *head) for head in heads] == [not blur] * 4
    assert sharp(peak.jpeg, 800, 100)


def test_an_old_picture_is_not_evidence_and_none_is_kept_where_the_policy_says_so(live, workshop, plan, monkeypatch):
    monkeypatch.setattr("twin.alarms.evidence.ASK_FOR_S", 600)
    keep_picture("hall", "ceiling", Picture(NOISE, (960, 720), [], live.now - 60))
    live.run(15, IN_PRESS[:3])
    assert wanted_cameras("hall", ["ceiling"]) == ["ceiling"]
    set_policy(workshop, {"evidence_days": 0}, None)
    film(live, plan, 3, IN_PRESS)
    assert Alarm.objects.get().peak == 4
    assert not Evidence.objects.exists()


def test_from_the_side_only_the_head_is_blurred_also_of_a_doubtful_person():
    model = CameraModel.looking_at((0, 0, 3), (0, 8, 0), 60, (960, 720))
    lens = {name: getattr(model, name).tolist() for name in ("matrix", "rotation", "translation")}
    camera = Camera(slug="side", name="Side", image_size=(960, 720), calibration=lens)
    crown, head, knee, feet = model.project([(0, 8, z) for z in (1.75, 1.6, 0.5, 0)])
    picture = Picture(NOISE, (960, 720), [(450, crown[1], 510, feet[1], 0.12), (-90, -90, -50, -50, 0.9)], 0)
    jpeg = evidence_jpeg(camera, picture, None, blur=True)
    assert (sharp(jpeg, *head), sharp(jpeg, *knee)) == (False, True)


@pytest.mark.parametrize("headers", [{"X-Boxes": "[]", "X-Status": "moved"}, {}])
def test_a_picture_in_which_no_one_was_looked_for_is_blurred_all_over(live, plan, api_as, headers):
    url = "/api/v1/workshops/hall/cameras/ceiling/picture/"
    assert api_as("edge").put(url, NOISE, content_type="image/jpeg", headers=headers).status_code == 204
    jpeg = evidence_jpeg(plan.cameras[0], latest_picture("hall", "ceiling"), None, blur=True)
    assert not any(sharp(jpeg, u, v) for u in range(10, 960, 90) for v in range(10, 720, 90))


def test_pictures_expire_unless_their_period_is_locked_and_alarms_stay(workshop, monkeypatch):
    now = timezone.now()
    for days in (29, 31, 40):
        then = now - timedelta(days=days)
        alarm = workshop.alarms.create(kind="max_people", name=str(days), opened=then, closed=then)
        alarm.evidence.create(camera="Ceiling", taken=then, blurred=True, jpeg=b"")
    monkeypatch.setattr(retention, "_protections", [])
    retention.protect(lambda _: [(then.timestamp() - 5, then.timestamp() + 5)])
    retention.expire_evidence(workshop, now)
    assert sorted(Evidence.objects.values_list("alarm__name", flat=True)) == ["29", "40"]
    assert Alarm.objects.count() == 3
