"""Clips as MP4 files that browsers play. A simulated source's joints travel in the file's metadata."""

import base64
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import IO

import av
import numpy as np

from vision.arrays import Floats
from vision.edge.workstation_protocol import MAX_CLIP_S
from vision.errors import InputError
from vision.video.decoding import decode, opened, packets
from vision.video.frames import Frame, Size

SIDE_PX = 960
MAX_FPS = 15
KEY_FRAME_EVERY = 15  # so that a timeline can be scrubbed
TICK = Fraction(1, 1000)
JOINTS_TAG = "twin_joints"


@dataclass(frozen=True)
class Film:
    duration_s: float
    size_wh: Size


def frames_of(path: Path) -> Iterator[Frame]:
    with opened(str(path)) as container:
        joints = _stored_joints(container.metadata.get(JOINTS_TAG), path)
        for frame in decode(container, str(path)):
            yield replace(frame, joints=next(joints, None))


def _stored_joints(text: str | None, path: Path) -> Iterator[Floats]:
    try:
        count, _, numbers = (text or "1:").partition(":")
        joints = np.frombuffer(base64.b64decode(numbers), "<f2").reshape(-1, int(count), 3)
    except ValueError as error:
        raise InputError("%(source)s: not a video, or one that is damaged or cut short.", source=path) from error
    return iter(np.nan_to_num(joints.astype(np.float32), posinf=0, neginf=0))


def describe(path: Path) -> Film:
    with opened(str(path)) as container:
        size_wh = next(decode(container, str(path))).size_wh
    with opened(str(path)) as container:
        spans = [
            (stamp * packet.time_base, (stamp + (packet.duration or 0)) * packet.time_base)
            for packet in packets(container, str(path))
            if (stamp := packet.pts if packet.pts is not None else packet.dts) is not None and packet.time_base
        ]
    if not spans:  # a bare stream has no clock
        return Film(max(frame.time for frame in frames_of(path)), size_wh)
    return Film(round(float(max(end for _, end in spans) - min(start for start, _ in spans)), 3), size_wh)


def convert(source: Path, target: Path) -> Film:
    if describe(source).duration_s > MAX_CLIP_S + 1:
        raise InputError("%(file)s: a clip may last %(limit)s minutes.", file=source, limit=MAX_CLIP_S // 60)
    reel = Reel()
    for frame in frames_of(source):
        reel.add(frame)
    with target.open("wb") as file:
        reel.write(file)
    return describe(target)


class Reel:
    """Encodes frames as they come. The packets wait in memory, as the metadata must be whole before the first."""

    def __init__(self) -> None:
        self.first_time: float | None = None
        self.length_s = 0.0
        self._buffer = io.BytesIO()
        self._container = av.open(self._buffer, "w", "mp4", container_options={"movflags": "use_metadata_tags"})
        options = {"preset": "veryfast", "crf": "25", "bf": "0", "g": str(KEY_FRAME_EVERY), "threads": "1"}
        self._stream = self._container.add_stream("libx264", MAX_FPS, options)
        self._stream.time_base = self._stream.cctx.time_base = TICK
        self._packets: list[av.Packet[av.VideoStream]] = []
        self._joints: list[Floats] = []
        self._slot = -1

    def add(self, frame: Frame) -> None:
        codec = self._stream.cctx
        if self.first_time is None:
            self.first_time = frame.time
            scale = min(1.0, SIDE_PX / max(frame.size_wh))
            codec.width, codec.height = (max(2, round(side * scale / 2) * 2) for side in frame.size_wh)
        at_s = frame.time - self.first_time
        if (slot := round(at_s * MAX_FPS)) <= self._slot or (self._slot >= 0 and at_s < self.length_s + 2 * TICK):
            return
        self._slot, self.length_s = slot, at_s
        picture = av.VideoFrame.from_ndarray(frame.render((codec.width, codec.height)), "bgr24")
        picture.pts, picture.time_base = round(at_s / TICK), TICK
        self._packets += self._stream.encode(picture)
        if frame.joints is not None:
            self._joints.append(frame.joints * (codec.width / frame.size_wh[0], codec.height / frame.size_wh[1], 1))

    def write(self, file: IO[bytes]) -> None:
        self._packets += self._stream.encode()
        if len(self._joints) == len(self._packets):
            numbers = base64.b64encode(np.array(self._joints, "<f2").tobytes()).decode()
            self._container.metadata[JOINTS_TAG] = f"{len(self._joints[0])}:{numbers}"
        self._packets[-1].duration = round(self.length_s / max(1, len(self._packets) - 1) / TICK) or 1
        self._container.mux(self._packets)
        self._container.close()
        file.write(self._buffer.getbuffer())
