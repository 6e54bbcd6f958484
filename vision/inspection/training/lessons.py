"""Which pictures to learn from, in what order, and which of their tiles."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from vision.boxes import areas, intersections
from vision.inspection.examples import Example
from vision.inspection.pictures import read_picture
from vision.inspection.tiling import SLACK, Tile

LARGEST_TILE_PX = 448
PLATE_TILE_PX = 320  # for pictures too large to take whole
SHOWN_SHARE = 0.7  # of a box, or of the tile, for a tile to be an example of the defect


def by_class(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """Each class in an order that is mixed, and the same every time."""
    classes = defaultdict(list)
    for example in sorted(examples, key=lambda example: zlib.crc32(example.path.name.encode(errors="replace"))):
        classes[example.label].append(example)
    return dict(sorted(classes.items()))


def in_turn(classes: Sequence[Sequence[Example]]) -> list[Example]:
    """One of each class, then another of each: wherever time runs out, every class has had its share."""
    return [example for turn in zip_longest(*classes) for example in turn if example]


def tile_size(examples: Sequence[Example]) -> int:
    """That of the pictures, so that each is one tile, unless they are plates or strips."""
    longest_px = max(max(read_picture(example.path).shape[:2]) for example in examples[:12])
    return min(longest_px, LARGEST_TILE_PX) if longest_px <= SLACK * LARGEST_TILE_PX else PLATE_TILE_PX


def tiles_under_boxes(example: Example, parts: list[Tile]) -> list[Tile]:
    """The tiles that show the picture's defect; all of them, when no box says where it is."""
    xyxy = np.array([box for name, box in example.boxes if name == example.label], float).reshape(-1, 4)
    if len(parts) == 1 or not len(xyxy):
        return parts
    corners = np.array(parts, float)
    shown = (intersections(corners, xyxy) / np.minimum(areas(corners)[:, None], areas(xyxy) + 1e-9)).max(axis=1)
    return [tile for tile, share in zip(parts, shown, strict=True) if share >= SHOWN_SHARE * shown.max()]
