"""The Rec-network's ablations: each variant learns PETS frames 0–399 for the same CPU time, and is scored from 450."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.data import DATA
from benchmarks.studies.trials import seconds_each, trained
from vision.detection.evaluation import average_precision, detect_all
from vision.detection.recipes import Recipe
from vision.detection.spec import Architecture
from vision.labels.dataset import Dataset, Sample
from vision.video.decoding import decode, opened

USUAL = Recipe(crop_px=160, crops_a_step=16, mosaic_share=0)
VARIANTS = {
    "2 merges, SE, fitted anchors": USUAL,
    **{f"{count} merges": replace(USUAL, architecture=Architecture(merges=count)) for count in (0, 1, 3)},
    "No SE": replace(USUAL, architecture=Architecture(squeeze_excite=False)),
    "Fixed anchors": replace(USUAL, fixed_anchors=True),
}


def pets(folder: Path) -> list[Sample]:
    """Every third frame, with its published boxes."""
    source, samples = str(DATA / "pets" / "view-1.mp4"), []
    truths = (DATA / "pets" / "truth.jsonl").read_text("utf-8").splitlines()
    with opened(source) as container:
        for number, (frame, line) in enumerate(zip(decode(container, source), truths, strict=True)):
            if number % 3 == 0 and not 400 <= number < 450:
                cv2.imwrite(str(path := folder / f"{number}.jpg"), frame.render(frame.size_wh))
                xyxy = np.array([person["box"] for person in json.loads(line)["people"]]).reshape(-1, 4)
                samples.append(Sample(path, xyxy, np.zeros(len(xyxy), int), held_out=number >= 450))
    return samples


if __name__ == "__main__":
    seconds = seconds_each(__doc__, 60)
    print("| variant | steps | CPU, ms | AP50 | AP50–95 |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        frames = pets(Path(scratch))
        later = [sample for sample in frames if sample.held_out]
        for title, recipe in VARIANTS.items():
            with trained(Dataset(("person",), frames), recipe, seconds) as (detector, cost):
                scores = average_precision(later, detect_all(detector, later))
            print(f"| {title} | {cost} | {scores['ap50']} | {scores['ap']} |", flush=True)
