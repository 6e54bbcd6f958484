import threading
import time
from io import BytesIO

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from benchmarks.calibration import TARGET_M, trials
from simulator.hall import demo_plan
from tests.twin.cameras.conftest import HALL
from tests.workshops import IN_PRESS, observations_of, set_source
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.cameras.models import Still
from twin.cameras.overlay import overlay
from twin.cameras.stills import MOST_DRAFTS, adopt_references
from twin.live.cameras import Picture, keep_picture, receive
from vision.camera import CameraModel

CAMERA = f"{HALL}cameras/ceiling/"
SPOTS = [(1, 1), (11, 1), (11, 7), (1, 7), (6, 3), (4, 6)]
SLANTED = CameraModel.looking_at((-3, -2, 6), (6, 4, 0), 75, (1280, 960))


def marked(model, spots=SPOTS):
    pixels = model.project([(*spot, 0) for spot in spots]).tolist()
    points = [{"pixel": pixel, "floor": spot} for pixel, spot in zip(pixels, spots, strict=True)]
    return {"points": points, "image_size": model.image_size}


def jpeg(size_wh=(640, 480), grey=100, **options):
    file = BytesIO()
    Image.new("RGB", size_wh, (grey,) * 3).save(file, "JPEG", **options)
    return file.getvalue()


def edge_sends(data, status="ok", age_s=0):
    keep_picture("hall", "ceiling", Picture(data, (640, 480), [], time.time() - age_s, status))


def take(client, photo=None):
    body = {"photo": SimpleUploadedFile("photo.jpg", photo)} if photo else {}
    return client.post(f"{CAMERA}stills/", body, format="multipart")


def reference(workshop):
    return workshop.camera_links.get().reference


def test_a_trial_gives_the_height_and_error_and_stores_nothing(safety, workshop):
    trial = safety.post(f"{HALL}calibration-trials/", marked(SLANTED)).json()
    assert trial["assessment"]["height_m"] == pytest.approx(6, abs=0.05)
    assert trial["assessment"]["field_of_view_deg"] == pytest.approx(75, abs=1)
    assert trial["assessment"]["good"]
    assert workshop.versions.count() == 1


def test_a_degenerate_set_is_refused_with_its_cause_and_the_old_calibration_stays(safety, workshop):
    in_line = marked(SLANTED, [(1, 1), (3, 2), (5, 3), (9, 5)])
    assert "along one line" in safety.post(f"{HALL}calibration-trials/", in_line).json()["problem"]
    assert safety.put(f"{CAMERA}calibration/", in_line).json()["detail"].startswith("The points lie along one line")
    assert workshop.versions.count() == 1


@pytest.mark.parametrize("bend", [0, -0.2])
def test_the_drawn_grid_lies_on_whole_metres_of_the_floor(plan, bend):
    model = CameraModel(SLANTED.matrix, [bend, 0.05, 0, 0], SLANTED.rotation, SLANTED.translation, SLANTED.image_size)
    drawn = overlay(plan, model)
    assert len(drawn.grid) >= 18
    for line in drawn.grid:
        floor = model.to_floor(line)
        assert np.abs(floor - floor[0].round()).max(axis=0).min() < 0.02


def test_the_picture_of_a_calibration_becomes_the_reference_for_that_cameras_edge(safety, workshop, api_as):
    edge = api_as("edge")
    assert edge.get(f"{CAMERA}reference/").status_code == 404
    edge_sends(jpeg(grey=10))
    take(safety)
    edge_sends(jpeg())
    still = take(safety).json()
    assert still["image_size"] == [1280, 960]
    saved = safety.put(f"{CAMERA}calibration/", marked(SLANTED) | {"still": still["version"]}).json()
    assert (saved["reference"], len(saved["points"]), reference(workshop)) == (still, 6, still["version"])
    assert edge.get(f"{CAMERA}reference/").content == jpeg()
    assert Still.objects.count() == 1
    safety.patch(CAMERA, {"edge": create_token("Another PC", Role.EDGE, None)[0].pk})
    assert edge.get(f"{CAMERA}reference/").status_code == 404


def test_a_new_picture_can_be_accepted_without_touching_the_calibration(safety, workshop):
    still = take(safety, jpeg()).json()["version"]
    assert safety.put(f"{CAMERA}calibration/", {"still": still}).status_code == 200
    for grey in range(MOST_DRAFTS + 3):
        take(safety, jpeg((64, 48), 20 * grey))
    assert (reference(workshop), workshop.versions.count(), Still.objects.count()) == (still, 1, MOST_DRAFTS + 1)
    assert "no longer stored" in safety.put(f"{CAMERA}calibration/", {"still": "abc"}).text


def test_a_still_is_never_an_old_picture_or_a_broken_file_and_is_turned_upright(safety):
    edge_sends(jpeg(), age_s=60)
    assert "No picture has come" in take(safety).text
    assert "not a JPEG" in take(safety, b"text").text
    assert "damaged" in take(safety, jpeg()[:700]).text
    turned = Image.Exif()
    turned[0x0112] = 6
    assert take(safety, jpeg((90, 160), exif=turned)).json()["image_size"] == [160, 90]


def test_a_still_of_a_new_usb_camera_waits_for_its_edge(safety):
    safety.patch(CAMERA, {"source": {"kind": "usb", "usb": 0}})
    threading.Timer(0.3, edge_sends, [jpeg()]).start()
    assert safety.get(take(safety).json()["url"]).content == jpeg()


def test_a_still_of_a_video_has_the_videos_own_size(safety, upload, clip):
    safety.patch(CAMERA, {"source": {"kind": "video", "video": upload(clip).json()["id"]}})
    still = take(safety).json()
    assert Image.open(BytesIO(safety.get(still["url"]).content)).size == tuple(still["image_size"]) == (320, 240)


def test_an_imported_camera_adopts_its_first_good_picture_and_no_later_one(workshop):
    set_source(workshop, "ceiling", "rtsp://cam.test/main")
    for grey, status in ((5, "dark"), (100, "ok"), (200, "ok")):
        edge_sends(jpeg(grey=grey), status)
        adopt_references()
    assert bytes(Still.objects.get(version=reference(workshop)).jpeg) == jpeg(grey=100)


def test_a_stream_whose_resolution_changes_stays_calibrated(safety, plan, live):
    safety.put(f"{CAMERA}calibration/", marked(plan.cameras[0].model()) | {"height_m": 8})
    for _ in range(10):
        [seen] = observations_of(plan, IN_PRESS[:1], live.now)
        boxes = [(x1 * 0.55, y1 * 0.6, x2 * 0.55, y2 * 0.6, score) for x1, y1, x2, y2, score in seen.boxes]
        receive("hall", [seen.model_copy(update={"boxes": boxes, "image_size": (704, 576)})], live.now)
        tick = live.run(0.2, None)
    assert tick.xy == pytest.approx(np.array(IN_PRESS[:1]), abs=0.2)


@pytest.mark.parametrize("camera", ["assembly-view", "roof-b2"])
def test_ten_noisy_clicks_place_simulated_people_within_a_quarter_metre(camera):
    found = trials(demo_plan().camera(camera), 3, np.random.default_rng(0))
    assert np.quantile([miss for way, misses in found if way == "ten clicks" for miss in misses], 0.9) < TARGET_M
