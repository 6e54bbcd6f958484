"""Opening and decoding any source with PyAV, with FFmpeg's errors put into plain words."""

import errno
import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import Flags, InputContainer
from av.video.reformatter import VideoReformatter

from vision.arrays import Image
from vision.errors import InputError, Refused
from vision.video.addresses import PROTOCOLS, check_url, is_recording, redact, scheme_of
from vision.video.frames import Frame, Size
from vision.video.rtp import SYNTAXES, whole_frames

OPEN_TIMEOUT_S = 6.0
READ_TIMEOUT_S = 4.0
MAX_PIXELS = 8192 * 4320
SHORTFALL_S = 1.0  # a file may end this much before the length that it declares
UNPARSED = {"fflags": "noparse+nofillin"}
# Containers that hold their own video. Playlists are left out, as they can name other files.
FILE_FORMATS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,h264,hevc,m4v,mjpeg,mpjpeg,dhav,ivf,mxf,gif"


@contextmanager
def opened(source: str) -> Iterator[InputContainer]:
    """FFmpeg's own messages quote the address with its password, so none gets out, not even as a cause."""
    try:
        with _open(source) as container:
            if not container.streams.video:
                raise InputError("%(source)s: holds no video.", source=redact(source))
            container.streams.video[0].cctx.thread_count = 1
            container.streams.video[0].cctx.options = {"max_pixels": str(MAX_PIXELS)}
            yield container
    except av.FFmpegError as error:
        raise _explain(error, source) from None


def _open(source: str) -> InputContainer:
    scheme = scheme_of(source)
    if not scheme:
        options = {"protocol_whitelist": "file", "format_whitelist": FILE_FORMATS}
        return av.open(f"file:{Path(source).absolute()}", options=options)
    check_url(source)
    rest = source[len(scheme) + 1 :]
    if scheme == "usb":
        device, driver = (rest, "avfoundation") if sys.platform == "darwin" else (f"/dev/video{rest}", "v4l2")
        return av.open(device, format=driver)
    options = {"protocol_whitelist": PROTOCOLS[scheme]}
    timeout = (OPEN_TIMEOUT_S, READ_TIMEOUT_S)
    if scheme.startswith("rtsp"):
        # The session describes its streams, so probing them, which takes seconds, adds nothing.
        options |= {"rtsp_transport": "tcp", "allowed_media_types": "video", "probesize": "32", "analyzeduration": "0"}
        unparsed = av.open(f"{scheme}:{rest}", container_options=options | UNPARSED, timeout=timeout)
        if all(video.cctx.codec.canonical_name in SYNTAXES for video in unparsed.streams.video[:1]):
            return unparsed
        unparsed.close()
    else:
        options["analyzeduration"] = "200000"
    return av.open(f"{scheme}:{rest}", container_options=options, timeout=timeout)


def _explain(error: av.FFmpegError, source: str) -> InputError:
    shown, scheme = redact(source), scheme_of(source)
    if scheme == "usb":
        return InputError("%(source)s: no USB camera with this number could be opened.", source=shown)
    if not scheme:
        if error.errno in {errno.ENOENT, errno.EACCES, errno.EISDIR}:
            return InputError("%(file)s: %(cause)s", file=source, cause=error.strerror)
        return InputError("%(source)s: not a video, or one that is damaged or cut short.", source=shown)
    match error:
        case av.error.HTTPUnauthorizedError() | av.error.HTTPForbiddenError():
            return Refused("%(source)s: the camera refused the user name or password.", source=shown)
        case av.error.HTTPNotFoundError() | av.error.HTTPBadRequestError():
            return InputError("%(source)s: the camera answered, but has no stream at this path.", source=shown)
        case ConnectionRefusedError():
            return InputError("%(source)s: the connection was refused. Check the address and port.", source=shown)
        case av.error.ExitError() | TimeoutError():
            return InputError("%(source)s: no answer in time. Check the camera and the network.", source=shown)
        case av.error.InvalidDataError():
            return InputError("%(source)s: what answers at this address is not a video stream.", source=shown)
    return InputError("%(source)s: cannot be reached (%(cause)s).", source=shown, cause=error.strerror)


def packets(container: InputContainer, source: str) -> Iterator["av.Packet[av.VideoStream]"]:
    """The video's packets. A recording that stops before its declared end is an error, after the last of them."""
    video, recording = container.streams.video[0], is_recording(source)
    start_s = (container.start_time or 0) / av.time_base
    reached_s, broken = 0.0, False
    for packet in whole_frames(container) if container.flags & Flags.no_parse.value else container.demux():
        if (stamp := packet.pts if packet.pts is not None else packet.dts) is not None and packet.time_base:
            reached_s = max(reached_s, float((stamp + (packet.duration or 0)) * packet.time_base))
            broken = packet.is_corrupt
        if packet.stream_index == video.index:
            yield packet  # type: ignore[misc]
    # Some containers count their length from zero, others from their first frame.
    if recording and (broken or reached_s < (container.duration or 0) / av.time_base + min(start_s, 0) - SHORTFALL_S):
        raise InputError(
            "%(source)s: the video is cut short; it breaks off after %(seconds)s s.",
            source=redact(source),
            seconds=round(max(0, reached_s - start_s), 1),
        )


def decode(container: InputContainer, source: str) -> Iterator[Frame]:
    """Every frame, upright, timed in seconds from the first."""
    scaler, interval_s = _Scaler(), 1 / frame_rate(container)
    first_s, time, turn = None, -interval_s, None
    for packet in packets(container, source):
        with suppress(av.error.InvalidDataError):  # a stream joined between key frames, or a lost packet
            for frame in packet.decode():
                if frame.time is not None and first_s is None:
                    first_s = frame.time - (time + interval_s)
                stamped = frame.time - first_s if frame.time is not None and first_s is not None else time
                time = stamped if stamped > time else time + interval_s
                turn = turn or _turn_of(frame)
                size_wh = (frame.height, frame.width) if turn.swapped else (frame.width, frame.height)
                yield Frame(time, size_wh, partial(scaler.render, frame, turn))
    if time < 0:
        raise InputError("%(source)s: no picture could be decoded from it.", source=redact(source))


def frame_rate(container: InputContainer) -> float:
    video = container.streams.video[0]
    # A recorder's bare stream has no clock, so its average is FFmpeg's default of 25; its header has the true rate.
    average = None if container.format.name in ("h264", "hevc") else video.average_rate
    rates = (average, video.cctx.framerate, video.guessed_rate)  # the guess may count H.264's fields
    return float(next((rate for rate in rates if rate and rate <= 240), 25))


class _Turn(NamedTuple):
    swapped: bool = False  # rows and columns, before the steps apply
    step_x: int = 1
    step_y: int = 1


def _turn_of(frame: av.VideoFrame) -> _Turn:
    """From the whole display matrix: its angle alone would stand a mirrored video on its head."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return _Turn()
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    swapped = abs(b) > abs(a)
    x, y = (c, b) if swapped else (a, d)
    return _Turn(swapped, -1 if x < 0 else 1, -1 if y < 0 else 1)


class _Scaler:
    """Scales and converts colour in one pass. Setting that up costs more than doing it, so each size keeps its own."""

    def __init__(self) -> None:
        self._by_size: dict[Size, VideoReformatter] = {}
        self._lock = threading.Lock()

    def render(self, frame: av.VideoFrame, turn: _Turn, size_wh: Size) -> Image:
        width, height = size_wh[::-1] if turn.swapped else size_wh
        with self._lock:
            reformatter = self._by_size.setdefault(size_wh, VideoReformatter())
            converted = reformatter.reformat(frame, width, height, "bgr24", interpolation="AREA", threads=1)
        image = converted.to_ndarray()
        return np.ascontiguousarray((image.swapaxes(0, 1) if turn.swapped else image)[:: turn.step_y, :: turn.step_x])
