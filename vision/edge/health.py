"""Whether a camera's pictures are evidence: not dark, blocked, frozen or knocked out of position."""

from collections import deque
from typing import Literal, TypeAlias

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.edge.position import Position

Status: TypeAlias = Literal["ok", "dark", "blocked", "frozen", "moved"]

GRID = (8, 6)
DARK_BELOW = 24  # grey level of the brightest quarter of the picture's cells
BLANK_BELOW = 0.006  # detail, as local contrast; a covered lens has less than this almost everywhere
LOST_DETAIL = 0.3  # a cell with less than this share of its usual detail is hidden
BLOCKED_SHARE = 0.25
USUAL_OVER_S = 300.0
FROZEN_AFTER_S = 2.5  # more than the usual two seconds between key frames
MOVEMENT_LEVELS = 24  # of grey, in any one pixel
CODEC_LEVELS = 2  # encoding the same picture again changes next to no pixel by more
NOISY_SHARE = 0.01
FLICKER_SHARE = 0.2
VERSIONS = 6


class Health:
    def __init__(self, reference: Image | None = None, *, close_up: bool = False) -> None:
        """``reference`` is the picture that the camera was calibrated on. Its first good picture can stand in.

        A worker or a part may fill a ``close_up``, so only a wholly blank one is blocked, and none has moved.
        """
        self._close_up = close_up
        self._position = Position(None if reference is None else cv2.cvtColor(reference, cv2.COLOR_BGR2GRAY))
        self._stillness = _Stillness()
        self._usual_detail: Floats | None = None
        self._judged_at = 0.0

    def judge(self, image: Image, time: float) -> Status:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        brightness, detail = _cells(grey)
        frozen = self._stillness.frozen(grey, time)
        if np.quantile(brightness, 0.75) < DARK_BELOW:
            return "dark"
        if self._close_up:
            return "frozen" if frozen else "blocked" if _blank(detail) else "ok"
        if _blank(detail) or self._blocked(detail, time):
            return "blocked"
        if frozen:
            return "frozen"
        return "moved" if self._position.moved(grey, time) else "ok"

    def _blocked(self, detail: Floats, time: float) -> bool:
        usual = detail if self._usual_detail is None else self._usual_detail
        telling = usual > 2 * BLANK_BELOW
        if (detail < LOST_DETAIL * usual)[telling].sum() > BLOCKED_SHARE * max(telling.sum(), 8):
            return True
        self._usual_detail = usual + (detail - usual) * min(abs(time - self._judged_at), 1) / USUAL_OVER_S
        self._judged_at = time
        return False


def _blank(detail: Floats) -> bool:
    return bool(np.quantile(detail, 0.9) < BLANK_BELOW)


def _cells(grey: Image) -> tuple[Floats, Floats]:
    """Each cell's brightness, and its detail relative to that, which dimmer lights leave as it is."""
    small = cv2.pyrDown(cv2.pyrDown(grey)).astype(np.float32)  # small enough that sensor noise is no detail
    edges = cv2.absdiff(small, cv2.blur(small, (5, 5)))
    brightness, detail = (
        cv2.resize(part, GRID, interpolation=cv2.INTER_AREA).astype(np.float32) for part in (small, edges)
    )
    return brightness, detail / (brightness + 30)


class _Stillness:
    """A live picture of an empty room keeps changing by its sensor's noise. A frozen one does not.

    Encoded again, a frozen picture swings between a few versions round each key frame, so several are remembered.
    """

    def __init__(self) -> None:
        self._versions: deque[Image] = deque(maxlen=VERSIONS)
        self._previous: Image = np.zeros(0)
        self._changed_at = 0.0
        self._flickering = 0

    def frozen(self, grey: Image, time: float) -> bool:
        if self._previous.shape != grey.shape:
            self._versions.clear()
            self._previous = grey
        flickers = cv2.countNonZero(cv2.absdiff(self._previous, grey)) > FLICKER_SHARE * grey.size
        self._flickering = self._flickering + 1 if flickers else 0  # a codec settles within a few frames
        self._previous = grey
        if self._flickering >= 5 or all(_differ(version, grey) for version in self._versions):
            self._versions.append(grey)
            self._changed_at = time
        return abs(time - self._changed_at) >= FROZEN_AFTER_S


def _differ(before: Image, after: Image) -> bool:
    change = cv2.absdiff(before, after)
    return bool(change.max() > MOVEMENT_LEVELS or np.count_nonzero(change > CODEC_LEVELS) > NOISY_SHARE * change.size)
