"""The benches as data for ``train actions``, ``train tools`` and ``train gestures``."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from simulator.benches.films import film
from simulator.benches.pictures import draw
from simulator.benches.scripts import ASSEMBLY, PIXELS, SEWING, Bench, Script
from simulator.benches.worker import posture_at
from vision.images import jpeg_bytes
from vision.labels.coco import write_coco
from vision.labels.dataset import collect
from vision.labels.masks import bounding_box

WORKERS = 6
PICTURES_A_SECOND = 1
IDLE_AFTER = 0.25


def shuffled_source(bench: Bench, actions: Sequence[str], seconds: float, rng: np.random.Generator) -> str:
    """These actions in no order, so that nothing but the action itself tells which it is."""
    steps, last = list[str](), ""
    while len(steps) * 1.2 < seconds:
        for action in rng.permutation(actions):
            if action == last or rng.random() < IDLE_AFTER:
                steps.append(f"idle:{rng.uniform(1, 3):.1f}")
            steps.append(f"{action}:{rng.uniform(1.4, 4.5):.1f}")
            last = action
    return f"{bench.source}/{','.join(steps)}"


def write_lessons(folder: Path, seconds: float, seed: int) -> None:
    """The clips last ``seconds`` in all. Every third leaves its joints to the pose model."""
    rng = np.random.default_rng(seed)
    (clips := folder / "actions").mkdir(parents=True, exist_ok=True)
    with (clips / "segments.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["file", "start", "end", "action", "subject"])
        for look in range(WORKERS):
            source = shuffled_source(ASSEMBLY, ASSEMBLY.actions, seconds / WORKERS, rng) + PIXELS * (look % 3 == 2)
            truth = film(source, clips / (name := f"worker-{look}.mp4"), max(1.0, seconds / WORKERS), look=look)
            table.writerows([name, each.start, each.end, each.action, f"worker-{look}"] for each in truth)
    for bench, name in ((ASSEMBLY, "tools"), (SEWING, "gestures")):
        write_pictures(bench, folder / name, max(1, round(seconds * PICTURES_A_SECOND)), rng)


def write_pictures(bench: Bench, folder: Path, count: int, rng: np.random.Generator) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    script, pictures = Script.parse(shuffled_source(bench, bench.actions, 300, rng)), []
    for number in range(count):
        look = number % WORKERS
        image, outlines = draw(bench, posture_at(script, rng.uniform(0, script.length_s), look), look, number)
        (path := folder / f"{number:05}.jpg").write_bytes(jpeg_bytes(image))
        marks = [
            (name, bounding_box(corners), corners.astype("f4") if bench is ASSEMBLY else None)
            for name, corners in outlines
        ]
        pictures.append((path, marks, False))
    write_coco(collect(pictures, SEWING.steps * (bench is SEWING)), folder / "labels.json", f"Simulated: {bench.slug}")
