"""Cameras behind a real RTSP server."""

import base64
import hashlib
import json
import threading
import time
from contextlib import suppress
from itertools import count

import av
import numpy as np
import psutil
import pytest

from tests.videos import noisy, scene
from tests.waiting import wait_for
from tests.workshops import hall_document

FPS = 8
SIZE = (320, 240)
HALL = "workshops/hall/"


class StreamingCamera:
    """Publishes an empty floor, and connects again whenever the RTSP server returns."""

    def __init__(self, url):
        self.url = url
        self.point(0)
        self.frozen = False
        self.stop = threading.Event()
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def point(self, shift_px):
        self.frames = [noisy(np.roll(scene(size_wh=SIZE), shift_px, axis=1), seed, 5) for seed in range(7)]

    def _run(self):
        while not self.stop.wait(0.2):
            with suppress(av.FFmpegError):
                self._publish()

    def _publish(self):
        with av.open(self.url, "w", format="rtsp", container_options={"rtsp_transport": "tcp"}) as container:
            options = {"preset": "ultrafast", "tune": "zerolatency", "g": str(FPS), "qp": "18"}
            stream = container.add_stream("libx264", FPS, options=options, width=SIZE[0], height=SIZE[1])
            started = time.monotonic()
            for number in count():
                if self.stop.wait(started + number / FPS - time.monotonic()):
                    return
                image = self.frames[0 if self.frozen else number % len(self.frames)]
                frame = av.VideoFrame.from_ndarray(image, format="bgr24")
                frame.pts = number
                container.mux(stream.encode(frame))


@pytest.fixture
def camera(mediamtx):
    camera = StreamingCamera(f"{mediamtx.url}/ceiling")
    yield camera
    camera.stop.set()
    camera.thread.join(30)


def test_the_connection_test_tells_a_wrong_password_from_a_wrong_path(mediamtx, camera, workshop, api_as):
    password = "p@ss/w?rd#1%+ 密"
    hashed = base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()
    users = [
        {"user": "any", "permissions": [{"action": "publish"}]},
        {"user": "admin", "pass": f"sha256:{hashed}", "permissions": [{"action": "read"}]},
    ]
    mediamtx.stop()
    mediamtx.config.write_text(f"{mediamtx.config.read_text()}authInternalUsers: {json.dumps(users)}\n")
    mediamtx.start()
    safety = api_as("safety")

    def tried(url=camera.url, password=password):
        source = {"kind": "network", "url": url, "user": "admin", "password": password}
        return safety.post(f"/api/v1/{HALL}connection-tests/", {"source": source}).json()

    assert wait_for(lambda: tried()["image_size"], "a picture", every=0.3) == list(SIZE)
    assert "refused the user name or password" in tried(password="guess")["problem"]
    assert "no stream at this path" in tried(f"{mediamtx.url}/other")["problem"]


@pytest.mark.timeout(600)
def test_a_zone_is_unknown_while_its_stream_is_dead_frozen_or_turned_and_recovers_by_itself(
    server, mediamtx, camera, tmp_path
):
    document = hall_document()
    document["cameras"][0] |= {"source": camera.url, "fps": 2}
    (tmp_path / "hall.json").write_text(json.dumps(document))
    api = server.start("--workshop", tmp_path / "hall.json").api("safety")

    def wait_until(status):
        def reached():
            snapshot = api.get(f"{HALL}snapshot/").json()
            return snapshot["cameras"]["ceiling"]["status"] == status and snapshot

        began = time.monotonic()
        zone = wait_for(reached, f"the camera to be {status}", every=0.2)["zones"]["press"]
        print(f"{status} after {time.monotonic() - began:.1f} s")
        if status == "ok":
            assert zone["state"] != "unknown" and zone["count"] is not None
        else:
            assert (zone["state"], zone["count"]) == ("unknown", None)

    wait_until("ok")
    still = api.post(f"{HALL}cameras/ceiling/stills/").json()
    api.put(f"{HALL}cameras/ceiling/calibration/", json={"still": still["version"]}).raise_for_status()

    mediamtx.stop()
    wait_until("offline")
    wait_for(lambda: "refused" in api.get(f"{HALL}camera-health/").json()["ceiling"]["problem"], "the cause", every=0.2)
    camera.point(25)  # knocked while nobody could see it: only the picture from its calibration can tell
    mediamtx.start()
    wait_until("moved")
    camera.point(0)
    wait_until("ok")

    camera.frozen = True
    wait_until("frozen")
    camera.frozen = False
    wait_until("ok")

    psutil.Process(mediamtx.process.pid).suspend()  # the connection stays open, and nothing comes
    wait_until("offline")
    psutil.Process(mediamtx.process.pid).resume()
    wait_until("ok")
