"""How well a rig's pictures, once joined, place defects that are planted at random on simulated plates."""

import tempfile
from pathlib import Path

import numpy as np

from inspection.quality.scans import Tile
from inspection.rig.seams import reconciled
from simulator.rig.camera import MM_PER_PX, VIEW_MM, Planted, plate, view_from
from simulator.rig.demo import WHOLE_PLATE
from simulator.steel import KINDS
from simulator.steel_model import steel_model
from vision.arrays import Floats, Image
from vision.inspection.inspector import Inspector
from vision.inspection.tiling import merge_boxes

SEEDS = range(100, 120)
CELLS_MM = [(x, y) for x in (0, 133, 266) for y in (0, 150)]  # one defect in each, so that no two touch
NEAR_MM = 20


def measure_plates() -> None:
    with tempfile.TemporaryDirectory() as folder:
        inspector = Inspector(steel_model(Path(folder) / "model"))
        counts, errors, strays = [], [], 0
        for seed in SEEDS:
            random = np.random.default_rng(seed)
            planted = tuple(
                Planted(random.choice(KINDS), x + random.uniform(20, 113), y + random.uniform(20, 130), length)
                for (x, y), length in zip(CELLS_MM, random.uniform(14, 32, len(CELLS_MM)), strict=True)
            )
            found = _centres(inspector, plate(planted, seed))
            apart = np.linalg.norm(np.array([(each.x_mm, each.y_mm) for each in planted])[:, None] - found, axis=2)
            counts += (apart <= NEAR_MM).sum(axis=1).tolist()
            errors += apart.min(axis=1, initial=np.inf).tolist()
            strays += int((apart.min(axis=0) > NEAR_MM).sum())
    print(f"{len(counts)} defects on {len(SEEDS)} plates at {MM_PER_PX} mm a pixel: ", end="")
    print(f"{counts.count(1)} found once, {counts.count(0)} missed, {strays} false")
    print(f"  error of the centre: median {np.median(errors):.1f} mm, worst {max(errors):.1f} mm; ", end="")
    print(f"{np.mean(np.array(errors) <= 2):.0%} within 2 mm")


def _centres(inspector: Inspector, steel: Image) -> Floats:
    tiles = []
    for stop in WHOLE_PLATE.stops:
        (x, y), result = WHOLE_PLATE.on_plate(stop), inspector.inspect(view_from(steel, stop))
        corner = x - VIEW_MM[0] / 2, y + VIEW_MM[1] / 2
        tiles.append(Tile(picture="", result=result, model="", origin_mm=corner, mm_per_px=MM_PER_PX, flip_y=True))
    defects = [defect for tile in reconciled(tiles) for defect in tile.defects_mm]
    boxes, _ = merge_boxes(np.array([defect[:5] for defect in defects]), [defect[5] for defect in defects])
    return (boxes[:, :2] + boxes[:, 2:4]) / 2
