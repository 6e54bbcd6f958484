"""The size that a label file declares for a picture, held against the picture itself."""

from pathlib import Path

import numpy as np

from vision.arrays import Floats
from vision.errors import InputError
from vision.images import picture_header
from vision.labels.dataset import NamedBox
from vision.labels.masks import bounding_box

MIRRORED = {5: (False, False), 6: (True, False), 7: (True, True), 8: (False, True)}  # x and y, once they are swapped


def as_shown(boxes: list[NamedBox], declared_wh: tuple[float, float], picture: Path, file: Path) -> list[NamedBox]:
    """Some tools ignore a photo's EXIF orientation and label it on its side, as the size that they declare shows."""
    if not (boxes and all(declared_wh)):
        return boxes
    try:
        size_wh, orientation = picture_header(picture)
    except InputError:  # whoever decodes it refuses this picture alone
        return boxes
    if declared_wh == size_wh:
        return boxes
    inside = all(box[1][2] <= declared_wh[0] + 1 and box[1][3] <= declared_wh[1] + 1 for box in boxes)
    if not (orientation in MIRRORED and declared_wh == size_wh[::-1] and inside):
        raise InputError(
            "%(file)s: the labels of %(name)s are for %(declared)s pixels, but the picture has %(size)s."
            " Use the picture that was labelled, or correct the size in the labels.",
            file=file,
            name=picture.name,
            declared="{:g} × {:g}".format(*declared_wh),
            size="{} × {}".format(*size_wh),
        )

    def turned(points: Floats) -> Floats:
        swapped = points.reshape(-1, 2)[:, ::-1]
        return np.where(MIRRORED[orientation], size_wh - swapped, swapped).astype(np.float32)

    return [
        (
            box[0],
            bounding_box(turned(np.array(box[1]))),
            turned(box[2]) if len(box) == 3 and box[2] is not None else None,
        )
        for box in boxes
    ]
