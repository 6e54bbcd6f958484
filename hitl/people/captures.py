"""A live picture as a sample, with the detector's boxes as proposals."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike

from hitl.people.models import PERSON, Reason, slot_of
from hitl.people.reels import neighbours
from hitl.review.samples import Capture
from hitl.review.shapes import Shape
from twin.layout.models import Workshop
from twin.live.cameras import Picture
from twin.live.pictures import SHOWN_FROM_SCORE
from twin.registry.versions import live_version
from twin.tracking.masks import SAME_IOU
from vision.arrays import Flags, Floats
from vision.boxes import iou

FOUND_SCORE = 0.4  # about what the tracker needs to count a new person


def moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)


def boxes_of(picture: Picture) -> Floats:
    """Those that the pages draw, with their scores."""
    boxes = np.reshape(picture.boxes, (-1, 5)).astype(float)
    return boxes[boxes[:, 4] >= SHOWN_FROM_SCORE]


def among(boxes: Floats, others: ArrayLike, least_iou: float = SAME_IOU) -> Flags:
    """Whether each box is much the same as one of the others."""
    return np.asarray(iou(boxes[:, :4], np.reshape(others, (-1, 4))).max(axis=1, initial=0) >= least_iou)


def suppressed(workshop: Workshop, camera: str, size_wh: tuple[int, int]) -> Floats:
    """The boxes that are hidden now, in pixels."""
    shares = workshop.suppressions.filter(camera=camera, ended=None, pause="").values_list("box", flat=True)
    return np.reshape(list(shares), (-1, 4)) * (size_wh * 2)


def capture(
    workshop: Workshop,
    camera: str,
    picture: Picture,
    reason: Reason,
    around: tuple[Picture, ...] = (),
    focus: Sequence[Sequence[float]] = (),
) -> Capture:
    """A box of ``focus`` that the detector lacks is proposed too."""
    boxes, wanted = boxes_of(picture), np.reshape(focus, (-1, 4))
    hidden = among(boxes, suppressed(workshop, camera, picture.size_wh))
    shapes = [
        Shape(label=PERSON, box=(x1, y1, x2, y2), score=score, negative=negative, focus=asked)
        for (x1, y1, x2, y2, score), negative, asked in zip(
            boxes.tolist(), hidden.tolist(), among(boxes, wanted, 0.9).tolist(), strict=True
        )
    ]
    lacking = wanted[~among(wanted, boxes[:, :4], 0.9)].tolist()
    shapes += [Shape(label=PERSON, box=(x1, y1, x2, y2), focus=True) for x1, y1, x2, y2 in lacking]
    version = live_version(slot_of(workshop))
    return Capture(
        picture.jpeg,
        camera=camera,
        taken=moment(picture.time),
        reason=reason,
        shapes=shapes,
        neighbours=neighbours(around, picture),
        data={"boxes": boxes.tolist(), "version": version and version.pk},
    )
