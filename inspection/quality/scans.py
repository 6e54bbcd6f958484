"""A plate that was photographed tile by tile, as one record with one defect map."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from pydantic import BaseModel

from inspection.quality import codes, inspectors, pictures
from inspection.quality.models import Capture, Record, Source, Station, Verdict
from inspection.quality.recording import Arrival, Finding, make_record, stored_under
from twin.registry.versions import versions_of
from vision.arrays import Image
from vision.images import png_bytes, resize
from vision.inspection.pictures import read_picture
from vision.inspection.results import Result, gravest_doubt, heat_png
from vision.inspection.tiling import merge_boxes

MAP_PIXELS = 40e6  # a larger plate's map is reduced; its tiles were judged, and are kept, at full size
HEAT_SIDE_PX = 1024
UNSEEN_GREY = 40


class Tile(BaseModel, frozen=True):
    picture: str
    result: Result
    model: str  # its checksum
    origin_mm: tuple[float, float]  # of the picture's top-left corner
    mm_per_px: float
    flip_y: bool = False  # the plate's y runs up the picture

    @property
    def defects_mm(self) -> list[tuple[float, float, float, float, float, str]]:
        (left, top), scale = self.origin_mm, self.mm_per_px
        down = -scale if self.flip_y else scale
        return [
            (
                left + x1 * scale,
                top + min(y1 * down, y2 * down),
                left + x2 * scale,
                top + max(y1 * down, y2 * down),
                score,
                label,
            )
            for (x1, y1, x2, y2, score), label in zip(self.result.boxes, self.result.labels, strict=True)
        ]

    @property
    def span_mm(self) -> tuple[float, float, float, float]:
        """With y down the picture."""
        left, top = self.origin_mm[0], -self.origin_mm[1] if self.flip_y else self.origin_mm[1]
        width, height = self.result.image_size
        return left, top, left + width * self.mm_per_px, top + height * self.mm_per_px


def inspect_tile(
    station: Station, image: Image, origin_mm: tuple[float, float], mm_per_px: float, flip_y: bool = False
) -> Tile:
    with inspectors.turn(image.size // 6):
        result, version = inspectors.inspect(station.product, image)
    heat = None if result.heat is None else heat_png(result.heat, station.product.max_anomaly)
    kept = pictures.keep(station.workshop, png_bytes(image), image, heat)
    place = {"origin_mm": origin_mm, "mm_per_px": mm_per_px, "flip_y": flip_y}
    return Tile.model_validate({"picture": kept.picture, "result": result, "model": version.checksum, **place})


def tile_of(capture: Capture, origin_mm: tuple[float, float], mm_per_px: float, flip_y: bool = False) -> Tile | None:
    """None when the camera gave no picture."""
    if capture.result is None:
        return None
    place = {"origin_mm": origin_mm, "mm_per_px": mm_per_px, "flip_y": flip_y}
    return Tile.model_validate({"picture": capture.picture, "result": capture.result, "model": capture.model, **place})


def record_scan(
    station: Station, *, key: str, part: str, batch: str = "", tiles: Sequence[Tile], finished: bool
) -> Record:
    """Once for each key. The verdict's deadline runs from now."""
    part, key = codes.checked(part) or key, f"scan:{key}"
    scan = {"finished": finished and bool(tiles), "reduced": False, "tiles": [_listed(tile) for tile in tiles]}
    finding = _joined(station, tiles, scan) if tiles else Finding(scan=scan)
    arrival = Arrival(
        station.product, Source.SCAN, key, part, f"{part}.png", codes.checked(batch), station, running_batch=""
    )
    return stored_under(arrival) or make_record(arrival, finding)[0]


def _listed(tile: Tile) -> dict[str, object]:
    return {"picture": tile.picture, "origin_mm": tile.origin_mm, "verdict": tile.result.verdict}


def _joined(station: Station, tiles: Sequence[Tile], scan: dict[str, object]) -> Finding:
    spans = np.array([tile.span_mm for tile in tiles])
    corner, size_mm = spans[:, :2].min(axis=0), spans[:, 2:].max(axis=0) - spans[:, :2].min(axis=0)
    finest = min(tile.mm_per_px for tile in tiles)
    scale = max(finest, math.sqrt(size_mm.prod() / MAP_PIXELS))
    places = (spans - np.tile(corner, 2)) / scale
    plate = np.full((*np.rint(places[:, [3, 2]].max(axis=0)).astype(int), 3), UNSEEN_GREY, np.uint8)
    shrink = min(1, HEAT_SIDE_PX / max(plate.shape))
    heat = np.zeros((*np.rint(places[:, [3, 2]].max(axis=0) * shrink).astype(int), 4), np.uint8)
    boxes, labels = [], []
    for tile, place in zip(tiles, places, strict=True):
        if (window := _window(plate, place)).size:
            window[:] = resize(read_picture(pictures.path_of(tile.picture)), window.shape[1::-1])
        if (file := pictures.path_of(tile.picture, "heat")).exists() and (window := _window(heat, place * shrink)).size:
            _add_heat(window, cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_UNCHANGED))
        for *box, score in tile.result.boxes:
            boxes.append([*(np.array(box) * tile.mm_per_px / scale + np.tile(place[:2], 2)), score])
        labels += tile.result.labels
    merged, names = merge_boxes(np.array(boxes, float).reshape(-1, 5), labels)
    found = {"boxes": np.round(merged, 3).tolist(), "labels": list(names), "image_size": plate.shape[1::-1]}
    flip_y = tiles[0].flip_y
    scan |= {"origin_mm": [corner[0], -corner[1] if flip_y else corner[1]], "flip_y": flip_y, "reduced": scale > finest}
    version = versions_of(station.product.slot).filter(checksum=tiles[-1].model).last()
    result = _gravest([tile.result for tile in tiles]).model_copy(update=found)
    return Finding(result, version, png_bytes(plate), plate, png_bytes(heat) if heat.any() else None, scale, scan)


def _gravest(results: Sequence[Result]) -> Result:
    """A doubtful tile leaves the whole plate in doubt, as it may hold a worse defect than those that were found."""
    order = [Verdict.PASS.value, Verdict.FAIL.value, Verdict.REVIEW.value]
    worst = max(
        results,
        key=lambda each: (order.index(each.verdict), -each.confidence if each.verdict == "pass" else each.confidence),
    )
    anomalies = [each.anomaly for each in results if each.anomaly is not None]
    totals = {"anomaly": max(anomalies, default=None), "ms": sum(each.ms for each in results), "tiles": len(results)}
    return worst.model_copy(update={**totals, "doubt": gravest_doubt(each.doubt for each in results)})


def _window(canvas: Image, place: Sequence[float]) -> Image:
    x1, y1, x2, y2 = np.rint(place).astype(int)
    return canvas[y1:y2, x1:x2]


def _add_heat(window: Image, overlay: Image | None) -> None:
    if overlay is not None and overlay.shape[2:] == (4,):
        stretched = cv2.resize(overlay, window.shape[1::-1])
        np.copyto(window, stretched, where=stretched[..., 3:] >= window[..., 3:])
