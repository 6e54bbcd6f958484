"""A good surface learned from the good magnetic tiles alone, scored on the test tiles.

The settings were chosen on a third of the test tiles, picked by name, so the other two thirds are the fair test.
"""

import tempfile
import zlib
from argparse import ArgumentParser
from pathlib import Path

import cv2

from benchmarks.data import DATA
from vision.inspection.evaluation import summary
from vision.inspection.examples import read_examples
from vision.inspection.inspector import Inspector
from vision.inspection.pictures import read_picture
from vision.inspection.results import GOOD
from vision.training.budget import Budget
from workshop_twin.training import defects


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="without DINOv2")
    parser.add_argument("--model", type=Path, help="score this one, and train none")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as name:
        if not (folder := options.model):
            folder, budget = Path(name), Budget(60 * defects.MINUTES)
            defects.run(
                DATA / "tile" / "train", folder, budget, None, central=False, no_boxes=False, quick=options.quick
            )
        inspector = Inspector(folder)
    results = [(each, inspector.inspect(read_picture(each.path))) for each in read_examples(DATA / "tile" / "test")]
    fair = [pair for pair in results if zlib.crc32(pair[0].path.name.encode()) % 3]
    parts = {"The fair two thirds": fair, "All": results}
    for kind in sorted({example.label for example, _ in fair} - {GOOD}):
        parts[f"Fair: good and {kind}"] = [pair for pair in fair if pair[0].label in {GOOD, kind}]
    scores = {
        title: summary([example.label for example, _ in pairs], [result for _, result in pairs], inspector.classes)
        for title, pairs in parts.items()
    }
    print("| test tiles | pictures | AUROC | good passed | defective passed |\n|---|---|---|---|---|")
    for title, each in scores.items():
        passed = f"{each['good_passed']:.1%} | {each['defects_passed']:.1%}"
        print(f"| {title} | {each['pictures']} | {each['auroc']:.3f} | {passed} |")
    curve = scores["The fair two thirds"]["curve"]
    print("\n| limit of anomaly | good passed | defective passed |\n|---|---|---|")
    for point in [point for point in curve if point["max_anomaly"] <= 1.2]:
        print(f"| {point['max_anomaly']:.2f} | {1 - point['good_reviewed']:.1%} | {point['defects_passed']:.1%} |")
    print(f"\nMedian time a tile: {sorted(result.ms for _, result in results)[len(results) // 2]:.0f} ms")


if __name__ == "__main__":
    main()
