"""Cameras deliver at their own rates, late and out of order. Their frames are fused in rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from twin.observations import Observation
from twin.tracking.health import SILENT_S
from vision.arrays import Floats

ROUND_S = 0.25  # frames this close in time are fused together
NEWS_S = 0.07  # a camera's frames that are closer than this tell the same story
LOOK_S = 0.2  # a detector repeats its mistakes for about this long, so more frames than that are not more evidence
MOST_LOOKS = 1.5


@dataclass(frozen=True, slots=True)
class Frame:
    camera: int
    time: float
    observation: Observation


class Round:
    """Frames of nearly one time, at most one from a camera. Arrays but ``cameras`` have an entry for every camera."""

    def __init__(self, frames: Sequence[Frame], latest: Floats, time: float) -> None:
        """``latest`` is the time of each camera's newest frame so far, and ``time`` that of the tracks."""
        self.frames = frames
        self.cameras = np.array([frame.camera for frame in frames])
        self.time = max(time, frames[-1].time)
        self.times = np.full(len(latest), -np.inf)
        self.times[self.cameras] = [frame.time for frame in frames]
        self.age_s = self.time - self.times
        gap_s = np.zeros(len(latest))
        gap_s[self.cameras] = self.times[self.cameras] - latest[self.cameras]
        self.resumed = gap_s > SILENT_S
        self.period_s = np.where(self.resumed, LOOK_S, np.maximum(gap_s, 0))
        self.looks = np.minimum(np.abs(gap_s) / LOOK_S, np.where(gap_s > 0, MOST_LOOKS, 0.5))


def in_rounds(frames: Sequence[Frame]) -> Iterator[list[Frame]]:
    """The frames from oldest to newest, in groups that each make a round."""
    kept: list[Frame] = []
    following: dict[int, float] = {}
    for frame in sorted(frames, key=lambda frame: (frame.time, frame.camera))[::-1]:
        if following.get(frame.camera, np.inf) - frame.time >= NEWS_S:
            following[frame.camera] = frame.time
            kept.append(frame)
    group: dict[int, Frame] = {}
    start = 0.0
    for frame in reversed(kept):
        if group and (frame.camera in group or frame.time - start > ROUND_S):
            yield list(group.values())
            group = {}
        start = start if group else frame.time
        group[frame.camera] = frame
    if group:
        yield list(group.values())
