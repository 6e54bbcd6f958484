"""Whole frames from an RTSP camera's packets, as soon as each is complete.

FFmpeg ignores RTP's mark on a frame's last packet, and holds each frame until the next begins: 200 ms at five frames a
second. So we take its pieces unparsed, and hand its parser a delimiter after the piece that ends a frame.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import av
from av.container import InputContainer

START = b"\0\0\0\1"  # FFmpeg puts it before each unit's first piece; nothing else can begin so
HEADER_BYTES = 8  # by which a unit's first piece may be longer than its other full ones
TRUSTED_AFTER = 10  # frames


@dataclass(frozen=True)
class Syntax:
    kind_shift: int  # of a unit's kind, in its first byte
    kind_mask: int
    slices: range  # the kinds that hold part of a picture
    delimiter: bytes


SYNTAXES = {
    "h264": Syntax(0, 0x1F, range(1, 6), START + b"\x09\xf0"),
    "hevc": Syntax(1, 0x3F, range(32), START + b"\x46\x01\x50"),
}


class FrameEnds:
    """A camera fills every piece of a unit but the last, and cuts each picture of one kind into as many slices.

    Each guess is checked against the next piece. They count after a run of right ones, and never after a wrong one.
    """

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._full: set[int] = set()  # the sizes of pieces that did not end their unit
        self._usual: dict[int, int] = {}  # slices a picture, by their kind
        self._slices: dict[int, int] = {}  # of this picture, so far
        self._stamp: int | None = None
        self._kind, self._size = -1, 0
        self._guessed, self._right = False, 0.0

    def after(self, piece: bytes, stamp: int | None) -> bool:
        """Whether this piece surely ends its frame."""
        if self._right < 0:
            return False
        units = piece.split(START)[1:] if piece.startswith(START) else []  # small ones may share a piece
        kinds = [unit[0] >> self._syntax.kind_shift & self._syntax.kind_mask for unit in units if unit]
        slices = [kind for kind in kinds if kind in self._syntax.slices]
        if self._guessed:
            self._right += 1 if kinds and not (slices and stamp == self._stamp) else -math.inf
        if not kinds and self._size:
            self._full.add(self._size)
            if max(self._full) - min(self._full) > HEADER_BYTES:
                self._right = -math.inf
        if stamp != self._stamp:
            self._usual, self._slices = self._usual | self._slices, {}
        for kind in slices:
            self._slices[kind] = self._slices.get(kind, 0) + 1
        self._kind, self._stamp, self._size = kinds[-1] if kinds else self._kind, stamp, len(piece)
        short = len(piece) < min(self._full, default=0) - HEADER_BYTES
        self._guessed = short and self._slices.get(self._kind, 0) == self._usual.get(self._kind)
        return self._guessed and self._right >= TRUSTED_AFTER


def whole_frames(container: InputContainer) -> Iterator["av.Packet[av.VideoStream]"]:
    """Of a stream in one of ``SYNTAXES`` that was opened unparsed."""
    video = container.streams.video[0]
    syntax = SYNTAXES[video.cctx.codec.canonical_name]
    ends = FrameEnds(syntax)
    before: int | None = None
    for piece in container.demux(video):
        data = bytes(piece)
        found = [(packet, before) for packet in video.cctx.parse(data or None)]
        if ends.after(data, piece.pts):
            found += [(packet, piece.pts) for packet in video.cctx.parse(syntax.delimiter)]
        before = piece.pts
        for packet, stamp in found:
            packet.stream, packet.time_base, packet.pts = video, video.time_base, stamp
            yield packet  # type: ignore[misc]
