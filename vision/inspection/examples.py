"""Pictures whose class is known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vision.boxes import areas
from vision.errors import InputError
from vision.images import find_pictures
from vision.inspection.results import GOOD
from vision.labels.dataset import Dataset, PictureIndex, Sample
from vision.labels.reader import find_labels

GOOD_NAMES = {GOOD, "ok", "normal", "合格", "良品"}
SPLITS = {"train": False, "training": False, "val": True, "valid": True, "validation": True, "test": True}
MASK_FOLDERS = {"ground_truth", "masks", "__macosx"}


@dataclass(frozen=True)
class Example:
    path: Path
    label: str
    boxes: Sequence[tuple[str, Sequence[float]]] = ()
    held_out: bool = False


def read_examples(folder: Path) -> list[Example]:
    """From COCO, VOC or YOLO labels, or else from a folder for each class."""
    if not folder.is_dir():
        raise InputError("%(file)s: no such folder", file=folder)
    index = PictureIndex(folder)
    if not (dataset := find_labels(folder, index)):
        return _from_folders(folder)
    labelled = {sample.path for sample in dataset.samples}
    good = [path for path in index.paths if path not in labelled and _class_name(path.parent.name) == GOOD]
    return [_from_boxes(sample, dataset) for sample in dataset.samples] + [Example(path, GOOD) for path in good]


def _from_boxes(sample: Sample, dataset: Dataset) -> Example:
    """Its class is the boxed one that its file or folder is named for, or else the one that covers most of it."""
    names = [dataset.classes[class_id] for class_id in sample.class_ids]
    covered: Counter[str] = Counter()
    for name, area in zip(names, areas(sample.xyxy).tolist(), strict=True):
        covered[name] += area
    stem, parent = sample.path.stem.casefold(), sample.path.parent.name.casefold()
    named = [name for name in covered or dataset.classes if _begins(stem, name.casefold()) or parent == name.casefold()]
    label = max(named, key=len) if named else max(covered, key=covered.__getitem__, default=GOOD)
    boxes = tuple(box for box in zip(names, sample.xyxy.tolist(), strict=True) if _class_name(box[0]) != GOOD)
    return Example(sample.path, _class_name(label), boxes, sample.held_out)


def _begins(stem: str, name: str) -> bool:
    return stem.startswith(name) and not stem[len(name) :][:1].isalpha() and not name.isdigit()


def _class_name(name: str) -> str:
    return GOOD if name.strip().casefold() in GOOD_NAMES else name.strip()


def _from_folders(folder: Path) -> list[Example]:
    """Class folders may lie in ``train`` and ``test`` folders, and may have subfolders."""
    examples = []
    for path in find_pictures(folder):
        parts = path.relative_to(folder).parts[:-1]
        if any(part.casefold() in MASK_FOLDERS for part in parts):
            continue
        own_name = folder.resolve().name
        names = [GOOD] if _class_name(own_name) == GOOD else [part for part in parts if part.casefold() not in SPLITS]
        if not names:
            raise InputError("%(file)s: put each picture in a folder named for its class, such as good/", file=path)
        examples.append(Example(path, _class_name(names[0]), (), any(SPLITS.get(part.casefold()) for part in parts)))
    return examples


def split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Those to learn from, and those kept apart. If all are marked as kept apart, the mark means nothing."""
    learning = [example for example in examples if not example.held_out]
    return (learning, [example for example in examples if example.held_out]) if learning else (list(examples), [])
