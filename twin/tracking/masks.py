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
BEHIND = 0.25  # of the smaller of a person's box and a mask


@dataclass(frozen=True, slots=True)
class Mask:
    camera: str
    box: tuple[float, float, float, float]  # in shares of the picture
    until: float  # unless it is renewed: whoever vouches for it may have stopped
    clear_before: float = -np.inf  # pictures have shown the object alone since: whoever was last found before is gone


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
        mask, box = overlapping(self.camera, self.rays, boxes.camera, boxes.rays)
        own, other = self.rays[mask], boxes.rays[box]
        iou = 1 / (1 / share_inside(own, other).clip(1e-9) + 1 / share_inside(other, own).clip(1e-9) - 1)
        best = np.flatnonzero(
            (iou >= np.maximum(maxima(mask, iou, len(self)), SAME_IOU)[mask]) & (time < self.until[mask])
        )
        best = best[np.unique(mask[best], return_index=True)[1]]
        return boxes[np.bincount(box[best], minlength=len(boxes)) == 0], self[mask[best]]

    def over(self, views: Views) -> tuple[Ints, Floats]:
        """The views that lie behind a mask, each with the earliest ``clear_before`` of those that it lies behind."""
        mask, view = overlapping(self.camera, self.rays, views.camera, views.rays)
        own, other = self.rays[mask], views.rays[view]
        behind = np.maximum(share_inside(own, other), share_inside(other, own)) > BEHIND
        clear_before = np.full(len(views), np.inf)
        np.minimum.at(clear_before, view[behind], self.clear_before[mask[behind]])
        rows = np.unique(view[behind])
        return rows, clear_before[rows]
