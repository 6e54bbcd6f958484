"""The cameras of ``benchmarks.cameras``: a file's packets, sent to an RTSP server in real time as they are."""

import heapq
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import av
import numpy as np
import psutil
from av.container import InputContainer, OutputContainer

from benchmarks.cameras_footage import KEY_EVERY_S, Footage
from workshop_twin.ports import free_address

LAST_FRAMES, LAST_APART_S = 2, 1.0


@contextmanager
def rtsp_server(folder: Path) -> Iterator[str]:
    address = free_address()
    config = f"logLevel: error\nrtspAddress: {address[0]}:{address[1]}\nrtspTransports: [tcp]\nwriteQueueSize: 4096\n"
    config += "".join(f"{protocol}: false\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
    (folder / "mediamtx.yml").write_text(config + "paths: {all_others: }\n")
    with subprocess.Popen(["mediamtx", "mediamtx.yml"], cwd=folder) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionRefusedError), socket.create_connection(address):
                    break
                time.sleep(0.1)
            yield f"rtsp://{address[0]}:{address[1]}"
        finally:
            server.terminate()


def _send_at_once(port: int | None) -> None:
    """FFmpeg leaves Nagle's rule on, which would keep many a frame's last packet in the sender for 40 ms."""
    for link in psutil.Process().net_connections("tcp4"):
        if link.raddr and link.raddr.port == port:
            with socket.fromfd(link.fd, socket.AF_INET, socket.SOCK_STREAM) as copy:
                copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


class Streams:
    """Each begins at another place in the footage, and at a random moment of the key frames' cycle, as cameras do."""

    def __init__(self, footage: Footage, urls: Sequence[str]) -> None:
        self.sent: list[list[float]] = [[] for _ in urls]  # for each camera, when each frame's first byte left
        self._footage, self._urls = footage, urls
        self._stop, self._stack = threading.Event(), ExitStack()

    def __enter__(self) -> Self:
        video = self._stack.enter_context(av.open(str(self._footage.file()))).streams.video[0]
        options = {"rtsp_transport": "tcp"}
        outputs = [
            self._stack.enter_context(av.open(url, "w", "rtsp", container_options=options)) for url in self._urls
        ]
        for output in outputs:
            output.add_stream_from_template(video)
            output.start_encoding()
        _send_at_once(urlsplit(self._urls[0]).port)
        self._publishing = self._stack.enter_context(ThreadPoolExecutor(1)).submit(self._publish, video, outputs)
        return self

    def finish(self) -> None:
        """Send a few last frames far apart, so that a report of one cannot be taken for another's."""
        self._stop.set()
        self._publishing.result()

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._stack.close()

    def _publish(self, video: av.VideoStream, outputs: Sequence[OutputContainer]) -> None:
        assert isinstance(video.container, InputContainer) and video.time_base
        packets = [(bytes(packet), packet.is_keyframe) for packet in video.container.demux(video) if packet.size]
        group = KEY_EVERY_S * self._footage.fps
        places = [len(packets) * number // len(outputs) // group * group for number in range(len(outputs))]
        starts = (time.monotonic() + np.random.default_rng(0).uniform(0, KEY_EVERY_S, len(outputs))).tolist()
        due = sorted((start, camera, LAST_FRAMES) for camera, start in enumerate(starts))
        while due:
            at, camera, left = heapq.heappop(due)
            time.sleep(max(0.0, at - time.monotonic()))
            data, key = packets[(places[camera] + len(self.sent[camera])) % len(packets)]
            packet = av.Packet(data)
            packet.stream, packet.time_base, packet.is_keyframe = outputs[camera].streams[0], video.time_base, key
            packet.pts = packet.dts = round((at - starts[camera]) / float(video.time_base))
            self.sent[camera].append(time.time())
            outputs[camera].mux(packet)
            if not self._stop.is_set():
                heapq.heappush(due, (at + 1 / self._footage.fps, camera, left))
            elif left:
                heapq.heappush(due, (at + LAST_APART_S, camera, left - 1))
        time.sleep(LAST_APART_S)
