import pytest

from vision.errors import InputError
from vision.video.addresses import check_url, is_recording, redact


@pytest.mark.parametrize(
    "source",
    [
        "rtsp://admin:hunter2@10.0.0.5:554/stream",
        "rtsp://admin:p@ss/hunter2?x@10.0.0.5/stream",
        "http://10.0.0.5/video.cgi?user=admin&pwd=hunter2",
        "http://10.0.0.5/video?p=hunter2",
        "rtsp://10.0.0.5/user=admin&password=hunter2&channel=1.sdp",
        "srt://10.0.0.5:9000?passphrase=hunter2",
        "http://10.0.0.5/video.cgi?user=admin&pwd=Admin@hunter2",
        "http://admin:hunter2@10.0.0.5:81/video?p=a@hunter2&channel=1",
        "rtsp://10.0.0.5/user=admin&password=Admin@hunter2&channel=1.sdp",
        "rtsp://admin:hunter2/a=b@10.0.0.5/stream",
    ],
)
def test_a_password_is_hidden_wherever_it_stands_and_the_host_stays(source):
    assert "hunter2" not in redact(source)
    assert "10.0.0.5" in redact(source)


@pytest.mark.parametrize(
    ("source", "recording"),
    [
        ("clips/a.mp4", True),
        (r"C:\clips\a.mp4", True),
        ("https://nas.example/a.MP4?v=1", True),
        ("http://cam.example/video.mjpg", False),
        ("RTSP://cam.example/a.mp4", False),
        ("usb:0", False),
        ("simulator:camera-1", False),
    ],
)
def test_only_files_are_recordings(source, recording):
    assert is_recording(source) == recording


@pytest.mark.parametrize(
    "source", ["file:///tmp/a.mp4", "/tmp/a.mp4", "concat:a|b", "rtsp://", "rtsp://a:b/c@cam.example/", "usb:../x", ""]
)
def test_what_is_no_camera_address_is_refused(source):
    with pytest.raises(InputError):
        check_url(source)


@pytest.mark.parametrize("source", ["rtsp://a:b%2Fc@cam.example:554/1", "rtsp://a:b@c@cam.example/1", "usb:2"])
def test_a_camera_address_is_accepted(source):
    assert check_url(source) is None
