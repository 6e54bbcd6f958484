"""Pictures of rolled steel, good or with defects planted at known places."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image

KINDS = ("scratches", "inclusion", "patches")
PART_WH = (256, 256)
DEFECT_SIZES_PX = (24, 70)
WIDTHS = {"scratches": 0.35, "inclusion": 0.4, "patches": 0.9}  # of a defect's length


@dataclass(frozen=True)
class Defect:
    kind: str
    x_px: float  # its centre
    y_px: float
    size_px: float = 48  # along the rolling direction, which is down the picture

    @property
    def box(self) -> tuple[float, float, float, float]:
        across, along = WIDTHS[self.kind] * self.size_px / 2, self.size_px / 2
        return self.x_px - across, self.y_px - along, self.x_px + across, self.y_px + along


def steel_picture(seed: int, size_wh: tuple[int, int] = PART_WH, defects: Sequence[Defect] = ()) -> Image:
    random = np.random.default_rng(seed)
    grey: Floats = (
        np.float32(random.uniform(125, 150))
        + 4.0 * _grain(random, size_wh, (2, 40))  # the marks of the rolls
        + 2.5 * _grain(random, size_wh, (14, 160))
        + 2.5 * _grain(random, size_wh, (70, 70))
        + 3.5 * _grain(random, size_wh, (1, 1))
    )
    for defect in defects:
        _plant(grey, defect, random)
    return cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def random_defect(random: np.random.Generator, kind: str, size_wh: tuple[int, int] = PART_WH) -> Defect:
    size_px = random.uniform(*DEFECT_SIZES_PX)
    x_px, y_px = (random.uniform(size_px / 2 + 4, side - size_px / 2 - 4) for side in size_wh)
    return Defect(kind, x_px, y_px, size_px)


def random_part(seed: int, defect_share: float = 0.12) -> tuple[Image, tuple[Defect, ...]]:
    random = np.random.default_rng([seed, 1])
    defects = (random_defect(random, KINDS[random.integers(len(KINDS))]),) if random.random() < defect_share else ()
    return steel_picture(seed, PART_WH, defects), defects


def _grain(random: np.random.Generator, size_wh: Sequence[int], cell_wh: tuple[int, int]) -> Floats:
    """Smooth noise with features of about one cell, whatever the size of the picture."""
    columns, rows = (side // cell + 3 for side, cell in zip(size_wh, cell_wh, strict=True))
    coarse = random.standard_normal((rows, columns), np.float32)
    fine = cv2.resize(coarse, (columns * cell_wh[0], rows * cell_wh[1]), interpolation=cv2.INTER_CUBIC)
    return np.asarray(fine[cell_wh[1] :, cell_wh[0] :][: size_wh[1], : size_wh[0]], np.float32)


def _plant(grey: Floats, defect: Defect, random: np.random.Generator) -> None:
    left, top = (max(0, int(side) - 6) for side in defect.box[:2])
    region = grey[top : max(0, int(defect.box[3]) + 7), left : max(0, int(defect.box[2]) + 7)]
    if not region.size:
        return
    rows, columns = np.indices(region.shape)
    half_px = defect.size_px / 2
    x_px, along = columns + left - defect.x_px, (rows + top - defect.y_px) / half_px
    across = x_px / (WIDTHS[defect.kind] * half_px)
    if defect.kind == "scratches":
        off_px = x_px - along * random.uniform(-0.8, 0.8) * WIDTHS[defect.kind] * half_px
        region += 95 * np.exp(-((off_px / 1.5) ** 2)) * np.clip(8 * (1 - np.abs(along)), 0, 1)
    elif defect.kind == "inclusion":
        region -= 55 * np.clip(4 * (1 - np.hypot(across * 1.5 + 0.3 * np.sin(5 * along), along)), 0, 1)
    else:
        ragged = 0.1 * _grain(random, region.shape[::-1], (5, 5))
        depth = 90 + 14 * _grain(random, region.shape[::-1], (2, 2))
        region -= depth * np.clip(7 * (1 - np.hypot(across, along) + ragged), 0, 1)
