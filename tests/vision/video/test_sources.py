import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import cv2
import numpy as np
import pytest

from tests.ports import free_port
from tests.videos import noisy, scene, write_clip, write_video
from vision.errors import InputError
from vision.video.decoding import decode, opened
from vision.video.sources import probe, watch


def frames_of(path):
    with opened(str(path)) as container:
        return list(decode(container, str(path)))


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("车间 100%.mkv", "libx265"),
        ("a.avi", "libx264"),
        ("a.ts", "libx264"),
        ("a.flv", "libx264"),
        ("a.h264", "libx264"),
        ("a.hevc", "libx265"),
    ],
)
def test_every_frame_comes_timed_from_zero(tmp_path, name, codec):
    frames = frames_of(write_clip(tmp_path / name, 12, codec=codec))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(12) / 10)
    assert frames[0].render((64, 32)).shape == (32, 64, 3)


def test_a_phone_video_comes_upright(tmp_path):
    stored = np.zeros((240, 320, 3), np.uint8)
    stored[:, 240:] = 255
    (frame,) = frames_of(write_video(tmp_path / "phone.mp4", [stored], rotation=90))
    image = frame.render((120, 160))
    assert frame.size_wh == (240, 320)
    assert image[:30].mean() > 240 > 10 > image[50:].mean()  # turned anticlockwise, the right side is on top


def test_a_mirrored_video_is_not_stood_on_its_head(tmp_path):
    stored = np.zeros((240, 320, 3), np.uint8)
    stored[:120, :160] = 255
    (frame,) = frames_of(write_video(tmp_path / "selfie.mov", [stored], mirrored=True))
    assert frame.render((320, 240))[:120, 160:].mean() > 240


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mp4", {}), ("a.mkv", {}), ("a.avi", {})]
)
def test_a_truncated_video_is_named_as_such(tmp_path, name, options):
    path = write_clip(tmp_path / name, 40, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=rf"{name}: .*cut short"):
        probe(str(path))


@pytest.mark.parametrize("text", ["", "Dear all," * 200, "ffconcat version 1.0\nfile other.mp4\n"])
def test_a_file_that_holds_no_video_of_its_own_is_refused(tmp_path, text):
    write_clip(tmp_path / "other.mp4", 3)
    (tmp_path / "a.mp4").write_text(text)
    with pytest.raises(InputError, match=r"a\.mp4: not a video"):
        probe(str(tmp_path / "a.mp4"))


def test_a_recording_loops_in_real_time_at_the_rate_asked_for(tmp_path):
    began = time.time()
    frames = list(islice(watch(str(write_clip(tmp_path / "a.mp4", 10, fps=25)), 10, threading.Event()), 11))
    assert began <= frames[0].time < frames[-1].time <= time.time()
    assert frames[-1].time - frames[0].time > 0.9


@pytest.fixture
def web_camera(tmp_path):
    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            status = {"/locked": 401, "/gone": 404}.get(self.path, 200)
            self.send_response(status)
            if self.path == "/video":
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            if self.path == "/page":
                self.send_header("Content-Length", "20")
            self.end_headers()
            if self.path == "/list.m3u8":
                lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:1", "#EXTINF:1,", f"file:{tmp_path}/a.ts", "#EXT-X-ENDLIST"]
                self.wfile.write("\n".join(lines).encode())
            elif self.path == "/page":
                self.wfile.write(b"<html>Sign in</html>")
            elif self.path == "/video":
                for number in range(5):
                    jpeg = cv2.imencode(".jpg", noisy(scene(), number))[1].tobytes()
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, *_):
            pass

    write_clip(tmp_path / "a.ts", 3)
    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://admin:hunter2@127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_motion_jpeg_camera_gives_frames_and_its_end_is_a_fault(web_camera):
    frames = watch(f"{web_camera}/video", 5, threading.Event())
    assert next(frames).size_wh == (320, 240)
    with pytest.raises(InputError, match=r"ended the stream|cannot be reached"):
        list(frames)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("locked", "user name or password"),
        ("gone", "no stream at this path"),
        ("page", "not a video"),
        ("list.m3u8", ""),
    ],
)
def test_a_wrong_url_gives_its_cause_and_never_its_password(web_camera, path, cause):
    with pytest.raises(InputError) as raised:
        probe(f"{web_camera}/{path}")
    assert cause in str(raised.value)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


def test_a_closed_port_is_said_to_refuse():
    with pytest.raises(InputError, match="connection was refused"):
        probe(f"rtsp://127.0.0.1:{free_port()}/stream")
