import random
from urllib.parse import unquote, urlsplit

import pytest

from twin.cameras.addresses import Address, network_source
from vision.errors import InputError

STORED = "rtsp://admin:s3cret@cam.test:554/main"


@pytest.mark.parametrize("seed", range(5))
def test_any_password_reaches_the_camera_as_typed_and_is_never_shown(seed):
    rng = random.Random(seed)
    for _ in range(50):
        user, password = ("".join(rng.choices("@:/?#%&= \\+*'\"é密aB3", k=rng.randint(1, 12))) for _ in range(2))
        source = network_source("rtsp://cam.test/main", user, password)
        parts, parsed = urlsplit(source), Address.parse(source)
        assert (parts.hostname, unquote(parts.username), unquote(parts.password)) == ("cam.test", user, password)
        assert (parsed.user, parsed.password, parsed.shown_url) == (user, password, "rtsp://cam.test/main")


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        (" rtsp://admin:p@ss/w?rd@cam.test/main\n", "rtsp://admin:p%40ss%2Fw%3Frd@cam.test/main"),
        ("rtsp://admin:p%40ss@cam.test/main", "rtsp://admin:p%40ss@cam.test/main"),
        ("rtsp://admin:123456@cam.test/main", "rtsp://admin:123456@cam.test/main"),
        ("http://cam.test:81/video?user=a@b.test", "http://cam.test:81/video?user=a%40b.test"),
    ],
)
def test_a_pasted_address_keeps_its_host(typed, source):
    assert network_source(typed, "", "") == source


def test_a_password_left_blank_is_kept_for_the_same_device_only():
    assert network_source("rtsp://cam.test:554/sub", "admin", "", STORED) == STORED.replace("main", "sub")
    assert network_source("rtsp://cam.test:554/main", "", "", STORED) == "rtsp://cam.test:554/main"
    for other in ("rtsp://other.test:554/main", "rtsp://cam.test:555/main", "http://cam.test:554/main"):
        with pytest.raises(InputError, match="password again"):
            network_source(other, "admin", "", STORED)


def test_a_password_in_the_query_survives_an_edit_but_cannot_be_sent_elsewhere():
    stored = "http://cam.test/flv?user=admin&password=s3cret"
    shown = Address.parse(stored).shown_url
    assert "s3cret" not in shown
    assert network_source(shown, "", "", stored) == stored
    with pytest.raises(InputError, match="whole address"):
        network_source(shown.replace("cam.test", "other.test"), "", "", stored)
