"""Large pictures in overlapping tiles at full size, and the tiles' findings as one map."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely import STRtree, box

from vision.arrays import Floats, Image
from vision.inspection.features import CELL_PX
from vision.inspection.results import ANOMALY

SLACK = 1.3  # a side this much longer than a tile is still taken whole
OVERLAP = 0.2


class Tile(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def cut(self, image: Image) -> Image:
        return image[self.top : self.bottom, self.left : self.right]


def tiles(size_wh: Sequence[int], tile_px: int) -> list[Tile]:
    columns, rows = (_spans(side, tile_px) for side in size_wh)
    return [Tile(left, top, right, bottom) for top, bottom in rows for left, right in columns]


def _spans(side_px: int, tile_px: int) -> list[tuple[int, int]]:
    if side_px <= SLACK * tile_px:
        return [(0, side_px)]
    count = math.ceil((side_px - tile_px) / (tile_px * (1 - OVERLAP))) + 1
    return [(start, start + tile_px) for start in np.linspace(0, side_px - tile_px, count).round().astype(int).tolist()]


def stitch(size_wh: Sequence[int], parts: Sequence[Tile], grids: Sequence[Floats]) -> Floats:
    """One grid over the whole picture, with the highest value wherever tiles overlap."""
    whole = np.zeros([math.ceil(side / CELL_PX) for side in size_wh[::-1]], np.float32)
    for tile, grid in zip(parts, grids, strict=True):
        left, top = round(tile.left / CELL_PX), round(tile.top / CELL_PX)
        region = whole[top : math.ceil(tile.bottom / CELL_PX), left : math.ceil(tile.right / CELL_PX)]
        np.maximum(region, cv2.resize(grid.astype(np.float32), region.shape[::-1]), out=region)
    return whole


def merge_boxes(boxes: Floats, labels: Sequence[str], gap: float = 0.0) -> tuple[Floats, list[str]]:
    """Join the rows of ``x1, y1, x2, y2, score`` that touch and name the same defect, or leave it unnamed."""
    boxes, names = np.asarray(boxes, float).reshape(-1, 5), np.asarray(labels, str)
    if not len(boxes):
        return boxes, []
    shapes = box(*(boxes[:, :4] + np.array([-gap, -gap, gap, gap]) / 2).T)
    pairs = STRtree(shapes).query(shapes)
    first, second = names[pairs]
    pairs = pairs[:, (first == second) | (first == ANOMALY) | (second == ANOMALY)]
    _, groups = connected_components(coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(boxes),) * 2))
    order = np.lexsort((-boxes[:, 4], names == ANOMALY, groups))
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    ordered = boxes[order]
    merged = np.hstack([np.minimum.reduceat(ordered[:, :2], starts), np.maximum.reduceat(ordered[:, 2:], starts)])
    return merged, names[order][starts].tolist()
