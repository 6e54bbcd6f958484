"""Making neighbouring pictures agree about a defect that both show.

A piece that a picture's edge has cut off is often given another name or none, and would be counted by itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import shapely

from inspection.quality.scans import Tile
from vision.inspection.results import ANOMALY

EDGE_PX = 12  # a box drawn from the heat map can end this far short of an edge that cuts its defect
SAME_FROM = 0.3  # of the smaller box, shared with the other
WITHIN_FROM = 0.6  # of a box, inside a better one


class Sighting(NamedTuple):
    tile: int
    box: int
    shape: shapely.Polygon
    label: str
    clearance_px: float  # from the nearest edge of its picture

    @property
    def cut(self) -> bool:
        return self.clearance_px <= EDGE_PX


def reconciled(tiles: Sequence[Tile]) -> list[Tile]:
    """A box gives way to a better view of the same place. One that reaches further stays, under that view's name."""
    seen = sorted((each for at, tile in enumerate(tiles) for each in _sightings(at, tile)), key=_worth, reverse=True)
    tree = shapely.STRtree([each.shape for each in seen])
    kept: dict[int, str] = {}
    explained: dict[int, int] = {}  # a tile, and the one that has the better view of one of its boxes
    for rank, own in enumerate(seen):
        shares = {
            other: own.shape.intersection(seen[other].shape).area
            for other in sorted(tree.query(own.shape).tolist())
            if other in kept and seen[other].tile != own.tile
        }
        same = [
            other for other, area in shares.items() if area >= SAME_FROM * min(own.shape.area, seen[other].shape.area)
        ]
        if same and not seen[same[0]].cut and shares[same[0]] >= WITHIN_FROM * own.shape.area:
            explained[own.tile] = seen[same[0]].tile
        else:
            kept[rank] = kept[same[0]] if same and kept[same[0]] != ANOMALY else own.label
    labels: list[dict[int, str]] = [{} for _ in tiles]
    for rank, label in kept.items():
        labels[seen[rank].tile][seen[rank].box] = label
    return [
        _with(tile, dict(sorted(labels[at].items())), tiles[explained.get(at, at)]) for at, tile in enumerate(tiles)
    ]


def _worth(sighting: Sighting) -> tuple[bool, bool, float]:
    return not sighting.cut, sighting.label != ANOMALY, sighting.shape.area if sighting.cut else sighting.clearance_px


def _sightings(at: int, tile: Tile) -> list[Sighting]:
    width, height = tile.result.image_size
    return [
        Sighting(at, index, shapely.box(*defect[:4]), defect[5], min(x1, y1, width - x2, height - y2))
        for index, ((x1, y1, x2, y2, _), defect) in enumerate(zip(tile.result.boxes, tile.defects_mm, strict=True))
    ]


def _with(tile: Tile, labels: dict[int, str], witness: Tile) -> Tile:
    """A tile that was in doubt only over a piece of a defect which another has failed is in doubt no longer."""
    result = tile.result
    changes: dict[str, object] = {"boxes": [result.boxes[index] for index in labels], "labels": list(labels.values())}
    if not labels and result.reason in ("unsure", "unknown") and witness.result.verdict == "fail":
        changes |= witness.result.model_dump(include={"verdict", "reason", "label", "confidence", "scores"})
        changes["doubt"] = "" if result.doubt == result.reason else result.doubt
    return tile.model_copy(update={"result": result.model_copy(update=changes)})
