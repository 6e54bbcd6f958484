"""The edge classifier on NEU: five-fold, five pictures a class, each class left out, and the shipped model."""

import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from benchmarks.data import DATA
from vision.arrays import Image
from vision.images import find_pictures
from vision.inspection.classifier import Classifier
from vision.inspection.examples import Example, read_examples, split
from vision.inspection.features import Backbone
from vision.inspection.inspector import DEFAULTS, Inspector, doubt
from vision.inspection.pictures import read_picture
from vision.inspection.results import Result
from vision.inspection.spec import FEATURES_FILE, SHIPPED_DEFECTS_MODEL
from vision.inspection.training.classes import fit_classes
from vision.inspection.training.copies import blurred, noisy, relit
from vision.inspection.training.reading import Reader, Reading, exemplars_of

FOLDS = 5
DRAWS = 5


def fold_of(example: Example) -> int:
    return zlib.crc32(example.path.name.encode()) % FOLDS


def neu() -> list[Example]:
    """The first fold is kept from the shipped model."""
    return [replace(example, held_out=fold_of(example) == 0) for example in read_examples(DATA / "neu")]


def read(examples: Sequence[Example]) -> list[Reading]:
    reader = Reader(Backbone(SHIPPED_DEFECTS_MODEL / FEATURES_FILE), 200, Counter(each.label for each in examples))
    return [reader.read(example) for example in examples]


def judged(learning: Sequence[Reading], *tests: Sequence[Reading]) -> list[np.ndarray]:
    """For each picture of each test: whether its label is right, and whether it goes to review."""
    names = sorted({reading.label for reading in learning})
    classifier = Classifier(fit_classes(exemplars_of(learning, names), None).arrays)

    def row(reading: Reading) -> tuple[bool, bool]:
        opinion = classifier(reading.statistics[0])
        label = names[opinion.probabilities.argmax()]
        return label == reading.label, bool(doubt(label, opinion, None, DEFAULTS))

    return [np.array([row(reading) for reading in test]) for test in tests]


def refitted() -> None:
    examples = neu()
    readings, folds = read(examples), [fold_of(example) for example in examples]
    parts = [[reading for reading, own in zip(readings, folds, strict=True) if own == fold] for fold in range(FOLDS)]
    others = [[each for other in parts if other is not part for each in other] for part in parts]
    right, reviewed = np.vstack([judged(*pair)[0] for pair in zip(others, parts, strict=True)]).T
    print(f"Five-fold: {right.sum()} of {len(right)} right ({right.mean():.2%}); {reviewed.mean():.1%} to review;")
    print(f"{(~right & ~reviewed).sum()} wrong and not reviewed.", flush=True)
    names, accuracies = sorted({example.label for example in examples}), []
    for seed in range(DRAWS):
        order = np.random.default_rng(seed).permutation(len(examples)).tolist()
        chosen = [n for name in names for n in [n for n in order if examples[n].label == name][:5]]
        rest = [reading for n, reading in enumerate(readings) if n not in chosen]
        accuracies.append(judged(read([examples[n] for n in chosen]), rest)[0][:, 0].mean())
    print(f"Five pictures a class: {np.mean(accuracies):.1%}; each draw: {np.round(accuracies, 3)}", flush=True)
    print("\n| left out | of it, to review | of it in the first fold | of the known classes |\n|---|---|---|---|")
    for name in names:
        unknown = [[each for each in part if each.label == name] for part in (readings, parts[0])]
        learning, known = ([each for each in part if each.label != name] for part in (others[0], parts[0]))
        shares = " | ".join(f"{rows[:, 1].mean():.1%}" for rows in judged(learning, *unknown, known))
        print(f"| {name} | {shares} |", flush=True)


def verdicts(results: Iterable[Result]) -> str:
    counts = Counter(result.reason or result.verdict for result in results)
    reviewed = 1 - (counts["pass"] + counts["fail"]) / counts.total()
    return f"{reviewed:.1%} | {', '.join(f'{name} {count}' for name, count in counts.most_common())}"


def shipped() -> None:
    inspector, random = Inspector(boxes=False), np.random.default_rng(1)
    apart = split(neu())[1]
    images = [read_picture(example.path) for example in apart]
    changes: dict[str, Callable[[Image], Image]] = {
        "As they are": lambda image: image,
        **{f"Blur of {px} px": partial(blurred, deviation_px=px) for px in (1, 1.5, 2, 3, 5)},
        "Smeared over 21 px": lambda image: cv2.blur(image, (21, 1)),
        **{f"Noise of {levels} levels": partial(noisy, levels=levels, random=random) for levels in (5, 10, 15)},
        **{f"Brightness × {gain}": partial(relit, gain=gain) for gain in (1.3, 0.7, 0.1)},
        "Brightness + 30": lambda image: cv2.convertScaleAbs(image, beta=30),
    }
    print(f"\n| {len(apart)} pictures kept apart | class right | to review | verdicts and reasons |\n|---|---|---|---|")
    for title, change in changes.items():
        results = [inspector.inspect(change(image)) for image in images]
        right = np.mean([result.label == example.label for result, example in zip(results, apart, strict=True)])
        print(f"| {title} | {right:.1%} | {verdicts(results)} |", flush=True)


def foreign(every: int = 1) -> None:
    inspector = Inspector(boxes=False)
    print("\n| not steel | pictures | to review | verdicts and reasons |\n|---|---|---|---|")
    for name in ("tile", "people-train"):
        paths = find_pictures(DATA / name)[::every]
        print(f"| {name} | {len(paths)} | {verdicts(inspector.inspect(read_picture(path)) for path in paths)} |")


def main() -> None:
    cv2.setNumThreads(1)
    studies: dict[str, Callable[[], None]] = {"refitted": refitted, "shipped": shipped, "foreign": foreign}
    for name in sys.argv[1:] or studies:
        studies[name]()


if __name__ == "__main__":
    main()
