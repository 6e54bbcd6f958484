"""Frames of a clip, put on the canvas for gesture boxes or tool outlines."""

from collections.abc import Sequence

import av
import numpy as np

from hitl.review.models import Item
from hitl.review.queue import Question, offer
from hitl.review.samples import Capture
from hitl.teaching.models import Clip
from twin.registry.models import Task
from vision.arrays import Image
from vision.video.decoding import opened

PICKED = "picked"
MOST_AT_ONCE = 50
FRAME_SLACK_S = 0.001


def evenly(clip: Clip, count: int) -> list[float]:
    return [(place + 0.5) * clip.seconds / count for place in range(count)]


def pick_frames(clip: Clip, task: Task, times: Sequence[float]) -> list[Item]:
    """Each shows the workstation's region, as the model will see it. One that is waiting already is not doubled."""
    items = []
    for time in times:
        name = f"{clip.name} {time:.1f} s"
        picture = Capture(_frame_at(clip, time), camera=clip.bench.camera, reason=PICKED, name=name, taken=clip.created)
        question = Question(PICKED, usefulness=0.9, key=f"{clip.pk}@{time:.1f}", merge=False)
        items.append(offer(clip.bench.slot(task), picture, question))
    return items


def _frame_at(clip: Clip, time: float) -> Image:
    """The one that a browser shows at that time."""
    with opened(str(clip.path)) as container:
        container.seek(int(min(time, clip.seconds) * av.time_base))
        frames = container.decode(video=0)
        shown = next(frames)
        for frame in frames:
            if (frame.time or 0) > time + FRAME_SLACK_S:
                break
            shown = frame
        left, top, right, bottom = np.rint(np.multiply(clip.region, (shown.width, shown.height) * 2)).astype(int)
        return np.ascontiguousarray(shown.to_ndarray(format="bgr24")[top : bottom + 1, left : right + 1], np.uint8)
