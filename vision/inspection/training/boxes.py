"""The box detector of an inspection model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np

from vision.boxes import areas
from vision.detection.recipes import DEFECTS
from vision.detection.spec import WEIGHTS_FILE, DetectorSpec
from vision.detection.trainer import WRAP_UP_S, train_detector
from vision.inspection.examples import Example
from vision.inspection.pictures import read_picture
from vision.inspection.results import GOOD
from vision.inspection.spec import BOXES_FOLDER
from vision.inspection.tiling import tiles
from vision.inspection.training.lessons import by_class, in_turn, tile_size
from vision.labels.dataset import NamedBox, collect
from vision.training.budget import Budget

MIN_BOXED = 20  # pictures
MIN_PIECE_PX = 16  # in area; a smaller piece of a box that a tile cuts is dropped
EMPTY_TILES = 2  # of each plate, to teach the background


def has_boxes(examples: Sequence[Example]) -> bool:
    return sum(bool(example.boxes) for example in examples) >= MIN_BOXED


def train_boxes(
    examples: Sequence[Example], folder: Path, budget: Budget, start_from: Path | None = None, keep_s: float = 0.0
) -> dict[str, Any] | None:
    """Add a detector to the model that is being made in ``folder``, leaving ``keep_s`` of the budget for the rest."""
    if not has_boxes(examples):
        return None
    boxed = [example for example in examples if example.boxes]
    good = by_class(examples).get(GOOD, [])
    tile_px = tile_size(good or in_turn([*by_class(boxed).values()]))
    with TemporaryDirectory() as scratch:
        pictures = []
        for number, example in enumerate(boxed + good[: len(boxed) // 4 + 1]):
            budget.report("reading")
            pictures += _tiled(example, tile_px, Path(scratch) / str(number))
        dataset = collect(pictures, sorted({name for example in boxed for name, _ in example.boxes}))
        recipe = replace(DEFECTS, input_pixels=max(DEFECTS.input_pixels, tile_px**2))
        earlier = start_from / BOXES_FOLDER if start_from else None
        if earlier and (earlier / WEIGHTS_FILE).exists() and DetectorSpec.read(earlier).classes == dataset.classes:
            recipe = replace(recipe, start_from=earlier)
        return train_detector(dataset, folder / BOXES_FOLDER, recipe, budget, WRAP_UP_S + keep_s)


def _tiled(example: Example, tile_px: int, stem: Path) -> list[tuple[Path, list[NamedBox], bool]]:
    """Tiles as files, so that the detector learns at the size, and from the decoding, that it is used at."""
    image = read_picture(example.path)
    xyxy = np.array([box for _, box in example.boxes], float).reshape(-1, 4)
    pictures, empty = [], 0
    for number, tile in enumerate(tiles(image.shape[1::-1], tile_px)):
        pieces = xyxy.clip(tile[:2] * 2, tile[2:] * 2) - tile[:2] * 2
        shown = zip(example.boxes, pieces.tolist(), areas(pieces), strict=True)
        boxes: list[NamedBox] = [(name, piece) for (name, _), piece, area in shown if area >= MIN_PIECE_PX]
        empty += not boxes
        if boxes or empty <= EMPTY_TILES:
            path = stem.with_name(f"{stem.name}-{number}.bmp")
            path.write_bytes(cv2.imencode(".bmp", tile.cut(image))[1].tobytes())
            pictures.append((path, boxes, example.held_out))
    return pictures
