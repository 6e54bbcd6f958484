"""Boxes that someone has confirmed to show no person, and the people whom hiding them must not lose.

A mask hides one box a frame. That box starts no track and moves none, but it still speaks for someone who walked up to
it and has no box of their own, since a detector may give one box for the person and the object together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from twin.tracking.overlaps import overlapping, share_inside
from twin.tracking.rig import Boxes, Rig
from twin.tracking.tables import Table, maxima
from twin.tracking.views import Views
from vision.arrays import Floats, Ints

SAME_IOU = 0.6
TOP_IOU, TOP_SHARE = 0.75, 0.3  # of a box that shows only the object's top, and how much of it at least
BEHIND = 0.25  # of the smaller of a person's box and a mask


@dataclass(frozen=True, slots=True)
class Mask:
    camera: str
    box: tuple[float, float, float, float]  # in shares of the picture
    until: float  # unless it is renewed: whoever vouches for it may have stopped
    clear_before: float = -np.inf  # pictures have shown the object alone since: whoever was last found before is gone


def own_boxes(mask_camera: Ints, masks: Floats, box_camera: Ints, boxes: Floats) -> tuple[Ints, Ints]:
    """The rows of the masks that have a box, and of their boxes. Someone in front may leave only an object's top."""
    mask, box = overlapping(mask_camera, masks, box_camera, boxes)
    whole, seen = masks[mask], boxes[box]
    cut_at = seen[:, 3].clip(whole[:, 1] + TOP_SHARE * (whole[:, 3] - whole[:, 1]), whole[:, 3])
    in_front = maxima(mask, seen[:, 3] - whole[:, 1], len(masks))[mask] > seen[:, 3] - whole[:, 1]
    top = _iou(np.column_stack([whole[:, :3], cut_at]), seen)
    fit = np.maximum(_iou(whole, seen), top * (in_front & (top >= TOP_IOU)))
    best = np.flatnonzero(fit >= np.maximum(maxima(mask, fit, len(masks)), SAME_IOU)[mask])
    best = best[np.unique(mask[best], return_index=True)[1]]
    return mask[best], box[best]


def _iou(a: Floats, b: Floats) -> Floats:
    iou: Floats = 1 / (1 / share_inside(a, b).clip(1e-9) + 1 / share_inside(b, a).clip(1e-9) - 1)
    return iou


@dataclass
class Masks(Table):
    camera: Ints
    rays: Floats
    until: Floats
    clear_before: Floats

    @classmethod
    def of(cls, masks: Sequence[Mask], rig: Rig) -> Self:
        masks = [mask for mask in masks if mask.camera in rig.numbers]
        cameras = [rig.numbers[mask.camera] for mask in masks]
        rays = np.reshape([rig.rays(camera, mask.box) for camera, mask in zip(cameras, masks, strict=True)], (-1, 4))
        times = np.reshape([(mask.until, mask.clear_before) for mask in masks], (-1, 2))
        return cls(np.array(cameras, int), rays, *times.T)[np.isfinite(rays).all(axis=1)]

    def hide(self, boxes: Boxes, time: float) -> tuple[Boxes, Self]:
        """The boxes that are left, and the masks that hid one. Masks on one object all take the same box."""
        if not len(self):
            return boxes, self
        live = self[time < self.until]
        mask, box = own_boxes(live.camera, live.rays, boxes.camera, boxes.rays)
        return boxes[np.bincount(box, minlength=len(boxes)) == 0], live[mask]

    def over(self, views: Views) -> tuple[Ints, Floats]:
        """The views that lie behind a mask, each with the earliest ``clear_before`` of those that it lies behind."""
        mask, view = overlapping(self.camera, self.rays, views.camera, views.rays)
        own, other = self.rays[mask], views.rays[view]
        behind = np.maximum(share_inside(own, other), share_inside(other, own)) > BEHIND
        clear_before = np.full(len(views), np.inf)
        np.minimum.at(clear_before, view[behind], self.clear_before[mask[behind]])
        rows = np.unique(view[behind])
        return rows, clear_before[rows]
