"""Real servers to talk to, each on a free loopback port."""

import os
import shutil
import socket
import subprocess

import pytest

from tests.ports import free_port
from tests.waiting import wait_for


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Peer:
    """It can be stopped and started again on the same port."""

    host = "127.0.0.1"

    def __init__(self, program, scheme, folder, config):
        self.program = shutil.which(program, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/usr/local/sbin"]))
        if self.program is None:
            pytest.skip(f"{program} is not installed")
        self.port = free_port()
        self.url = f"{scheme}://{self.host}:{self.port}"
        self.config = folder / f"{program}.{'yml' if program == 'mediamtx' else 'conf'}"
        self.config.write_text(config.replace("PORT", str(self.port)))
        self.arguments = ["-c", self.config] if program == "mosquitto" else [self.config]
        self.log = folder / f"{program}.log"
        self.process = None

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [self.program, *self.arguments], stdout=log, stderr=log, cwd=self.log.parent
            )
        wait_for(lambda: listening(self.port) or self.process.poll() is not None, f"{self.program} to listen")
        assert self.process.poll() is None, self.log.read_text()

    def stop(self):
        self.process.kill()
        self.process.wait()

    def running(self):
        self.start()
        yield self
        self.stop()


@pytest.fixture
def mosquitto(tmp_path):
    yield from Peer("mosquitto", "mqtt", tmp_path, "listener PORT 127.0.0.1\nallow_anonymous true\n").running()


@pytest.fixture
def redis(tmp_path):
    yield from Peer("redis-server", "redis", tmp_path, 'bind 127.0.0.1\nport PORT\nsave ""\n').running()


@pytest.fixture
def mediamtx(tmp_path):
    """RTSP over TCP only. Any path can be published to and read."""
    config = "rtspAddress: 127.0.0.1:PORT\nrtspTransports: [tcp]\npaths: {all_others: }\n"
    config += "".join(f"{protocol}: false\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
    yield from Peer("mediamtx", "rtsp", tmp_path, config).running()
