"""The gesture detector's studies, at equal CPU time: dense blocks, the number of pictures, and lighting.

Scores are on the validation pictures; no checkpoint is chosen on them, and F1 is at its best.
"""

from dataclasses import replace

import cv2

from benchmarks.data import DATA
from benchmarks.studies.trials import seconds_each, trained
from vision.detection.evaluation import SCORED_FROM, average_precision, tally
from vision.detection.gestures import THRESHOLDS, three_parts
from vision.detection.recipes import GESTURES
from vision.images import read_image
from vision.labels.dataset import Dataset
from vision.labels.reader import read_labels

LIGHTS = (1.0, 0.3, 1.8)
USUAL = replace(GESTURES, keep_best=False)
VARIANTS = {
    "Dense blocks, all pictures": (USUAL, 1),
    "No dense blocks": (replace(USUAL, architecture=USUAL.architecture.model_copy(update={"dense": False})), 1),
    "No brightness changes": (replace(USUAL, augmentation=replace(USUAL.augmentation, brightness=(1, 1))), 1),
    "A third of the pictures": (USUAL, 3),
    "A ninth of the pictures": (USUAL, 9),
}

if __name__ == "__main__":
    seconds = seconds_each(__doc__, 90)
    whole = read_labels(DATA / "gestures")
    learning, apart, _ = three_parts(whole.samples)
    images = [read_image(sample.path) for sample in apart]
    print("| variant | pictures | steps | CPU, ms | F1 | mAP50 | dim, ×0.3 | bright, ×1.8 |\n" + "|---" * 8 + "|")
    for title, (recipe, every) in VARIANTS.items():
        with trained(Dataset(whole.classes, learning[::every] + apart), recipe, seconds) as (detector, cost):
            found = [
                [detector.detect(cv2.convertScaleAbs(image, alpha=light), SCORED_FROM) for image in images]
                for light in LIGHTS
            ]
        f1 = max(tally(apart, found[0], score).f1 for score in THRESHOLDS)
        scores = " | ".join(str(average_precision(apart, each)["ap50"]) for each in found)
        print(f"| {title} | {len(learning[::every])} | {cost} | {f1:.3f} | {scores} |", flush=True)
