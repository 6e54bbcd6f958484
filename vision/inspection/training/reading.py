"""From pictures to what the classifier and the good surface are fitted on."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from vision.arrays import Floats
from vision.cores import side_by_side
from vision.inspection.classifier import CLEAN, Exemplars
from vision.inspection.examples import Example
from vision.inspection.exposure import exposure
from vision.inspection.features import CLASS_STATISTICS, Backbone, FineNetwork
from vision.inspection.pictures import read_picture
from vision.inspection.results import GOOD
from vision.inspection.surface import Surface
from vision.inspection.tiling import tiles
from vision.inspection.training.copies import blurred_copy, changed_copies
from vision.inspection.training.good import GoodTile, study
from vision.inspection.training.lessons import tiles_under_boxes
from vision.inspection.training.twins import fingerprint
from vision.training.budget import Budget

MAX_TILES = 40  # of one picture
MAX_DEFECT_TILES = 6
FEW = 8  # a class with no more pictures than this gets more copies of each
MANY = 60
FLAWED_COPIES = 48  # at least, over all the good tiles


@dataclass
class Reading:
    """Of one picture."""

    label: str
    number: int  # from its pixels, so that it is known again under another name or class
    tiles: int
    statistics: list[Floats] = field(default_factory=list)
    kinds: list[int] = field(default_factory=list)
    exposures: list[Floats] = field(default_factory=list)
    good_tiles: list[GoodTile] = field(default_factory=list)
    fingerprint: Floats = field(default_factory=lambda: np.zeros(0))
    anomaly: float | None = None


@dataclass
class Reader:
    backbone: Backbone
    tile_px: int
    counts: dict[str, int]  # of each class's pictures
    fine: FineNetwork | None = None
    surface: Surface | None = None  # once it is fitted; until then good tiles are studied for it

    def read_all(
        self, examples: Sequence[Example], budget: Budget, is_enough: Callable[[int], bool]
    ) -> Iterator[Reading]:
        def jobs() -> Iterator[Callable[[], Reading]]:
            for done, example in enumerate(examples):
                if is_enough(done):
                    return
                budget.report("reading")
                yield partial(self.read, example)

        return side_by_side(jobs())

    def read(self, example: Example) -> Reading:
        image = read_picture(example.path)
        parts = tiles(image.shape[1::-1], self.tile_px)
        reading = Reading(example.label, zlib.crc32(image.tobytes()) >> 1, len(parts))
        random, count = np.random.default_rng(reading.number), self.counts[example.label]
        is_good = example.label == GOOD
        if is_good:
            reading.fingerprint = fingerprint(image)
        else:
            parts = tiles_under_boxes(example, parts)
        if not is_good and self.surface:
            anomalies = [self.surface(tile.cut(image), self.backbone(tile.cut(image))).anomaly for tile in parts]
            reading.anomaly = max(anomalies)
            parts = [parts[int(np.argmax(anomalies))]]
        parts = [parts[index] for index in random.permutation(len(parts))[: MAX_TILES if is_good else MAX_DEFECT_TILES]]
        for index, tile in enumerate(parts):
            pixels = tile.cut(image)
            features = self.backbone(pixels)
            if is_good and not self.surface:
                flawed = max(2, FLAWED_COPIES // (count * len(parts)))
                reading.good_tiles.append(
                    study(pixels, features, self.backbone, self.fine, flawed, reading.number + index)
                )
            if index < MAX_DEFECT_TILES:
                copies = list(changed_copies(pixels, 9 if count <= FEW else 3, random))
                if count <= MANY or reading.number % 3 == 0:
                    copies.append(blurred_copy(pixels, random))
                statistics = [features.statistics, *(self.backbone(copy).statistics for copy, _ in copies)]
                reading.statistics += [each[:CLASS_STATISTICS] for each in statistics]
                reading.kinds += [CLEAN, *(kind for _, kind in copies)]
                reading.exposures.append(exposure(pixels))
        return reading


def exemplars_of(readings: Sequence[Reading], names: Sequence[str]) -> Exemplars:
    counts = [len(reading.kinds) for reading in readings]
    return Exemplars(
        np.vstack([reading.statistics for reading in readings]),
        np.repeat([names.index(reading.label) for reading in readings], counts),
        np.repeat([reading.number for reading in readings], counts),
        np.concatenate([reading.kinds for reading in readings]),
    )
