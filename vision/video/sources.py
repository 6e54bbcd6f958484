"""Frames from a source: all of a recording, one to look at, or a camera's in real time."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from vision.arrays import Image
from vision.errors import InputError
from vision.video.addresses import check_url, is_recording, redact, scheme_of
from vision.video.decoding import decode, frame_rate, opened, packets
from vision.video.frames import Frame, Size
from vision.video.skipping import Skipping

__all__ = ["Probe", "check_url", "is_recording", "probe", "redact", "watch"]

MAX_LAG_S = 2.0
CLOCK_DRIFT = 0.02  # a camera's clock may run this much slower than ours before it counts as lag


@dataclass(frozen=True)
class Probe:
    size_wh: Size
    fps: float
    codec: str
    image: Image


def probe(source: str) -> Probe:
    """The first picture and what the source is, or an InputError with the cause."""
    _check_whole(source)
    with opened(source) as container:
        frame = next(decode(container, source))
        codec = container.streams.video[0].cctx.codec.canonical_name
        return Probe(frame.size_wh, frame_rate(container), codec, frame.render(frame.size_wh))


def watch(source: str, fps: float, stop: threading.Event) -> Iterator[Frame]:
    """About ``fps`` frames a second, stamped with Unix time, until ``stop`` or an InputError. A recording loops."""
    _check_whole(source)
    interval_s, due = 1 / fps, -math.inf
    while True:
        for frame in _in_real_time(source, fps, stop):
            # Frames jitter round the beat, so a slightly early one counts; a very early one means a clock change.
            if frame.time >= due - interval_s / 4 or frame.time < due - 2 * interval_s:
                due = min(max(due, frame.time - interval_s / 2), frame.time + interval_s / 4) + interval_s
                yield frame
        if stop.is_set():
            return
        if not is_recording(source):
            raise InputError("%(source)s: the camera ended the stream.", source=redact(source))


def _check_whole(source: str) -> None:
    if not scheme_of(source):
        with opened(source) as container:
            for _ in packets(container, source):
                pass


def _in_real_time(source: str, fps: float, stop: threading.Event) -> Iterator[Frame]:
    """Each frame with the time when it was taken, so that one that sat in a buffer is not passed off as new."""
    with opened(source) as container:
        comes_early = is_recording(source) or bool(container.duration) or container.format.name == "hls"
        has_clock = comes_early or container.format.name in {"rtsp", "flv", "mpegts"}  # Motion JPEG's is made up
        origin, before = math.inf, time.monotonic()  # origin: our clock when the stream's showed zero
        skipping = Skipping(container.streams.video[0].cctx, fps)
        for frame in decode(container, source):
            now = time.monotonic()
            if comes_early:
                if not -10 * MAX_LAG_S < now - origin - frame.time < MAX_LAG_S:
                    origin = now - frame.time + 1 / frame_rate(container)
                stop.wait(origin + frame.time - now)
            else:
                origin = min(origin + CLOCK_DRIFT * (now - before), now - frame.time)
            if stop.is_set():
                return
            before = now
            lag_s = max(0.0, now - origin - frame.time) if has_clock else 0.0
            if lag_s > MAX_LAG_S:
                raise InputError(
                    "%(source)s: the stream fell behind. Use the camera's smaller sub-stream.", source=redact(source)
                )
            yield replace(frame, time=time.time() - lag_s, skipped=skipping.after(frame.time, lag_s, now))
