"""An inspection model for simulated steel, trained on the spot."""

import tempfile
from pathlib import Path

import numpy as np

from simulator.steel import KINDS, random_defect, steel_picture
from vision.images import png_bytes
from vision.inspection.examples import Example
from vision.inspection.results import GOOD
from vision.inspection.training.edge import train_defects
from vision.training.budget import REPORT_FILE, Budget

FIRST_SEED = 2**40  # past those of the parts that get inspected


def steel_examples(folder: Path, good: int = 12, each: int = 6) -> list[Example]:
    """Write pictures into a folder for each class."""
    random, examples = np.random.default_rng(FIRST_SEED), []
    for number, label in enumerate([GOOD] * good + list(KINDS) * each):
        defects = [] if label == GOOD else [random_defect(random, label)]
        path = folder / label / f"{number}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png_bytes(steel_picture(FIRST_SEED + number, defects=defects)))
        examples.append(Example(path, label, tuple((defect.kind, defect.box) for defect in defects)))
    return examples


def steel_model(folder: Path) -> Path:
    if not (folder / REPORT_FILE).exists():
        with tempfile.TemporaryDirectory() as pictures:
            train_defects(steel_examples(Path(pictures), good=16, each=12), folder, Budget(3600))
    return folder
