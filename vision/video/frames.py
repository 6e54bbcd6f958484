"""What a video source yields."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from vision.arrays import Floats, Image

Size: TypeAlias = tuple[int, int]  # width, height


@dataclass(frozen=True)
class Frame:
    """A frame whose pixels are only converted, or drawn, when someone asks, and at the size they ask for."""

    time: float
    size_wh: Size
    render: Callable[[Size], Image]
    boxes: list[list[float]] | None = None  # from a source that finds people itself; the detector is then skipped
    joints: Floats | None = None  # likewise, from one that knows its worker's pose: rows of x, y and visibility
    skipped: int = 0  # wanted frames before this one that the source passed over, to catch up


# Given a source, the frames a second wanted and a stop signal, yields frames in real time, stamped with Unix time.
Opener: TypeAlias = Callable[[str, float, threading.Event], Iterator[Frame]]
