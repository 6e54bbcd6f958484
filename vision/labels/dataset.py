"""Labelled pictures, whatever format they came in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vision.arrays import Floats, Ints
from vision.errors import InputError
from vision.images import IMAGE_SUFFIXES, find_files

PERSON_NAMES = frozenset({"person", "people", "persons", "pedestrian", "human", "worker", "人", "行人", "人员"})

NamedBox = tuple[str, Sequence[float]]


@dataclass(frozen=True)
class Sample:
    path: Path
    xyxy: Floats
    class_ids: Ints
    held_out: bool = False  # the set's own split keeps it from training
    outlines: tuple[Floats | None, ...] = ()  # none at all, or for each box its polygon's corners, if it has any
    label: str = ""  # the class of the whole picture
    negatives: Floats = field(default_factory=lambda: np.zeros((0, 4), np.float32))  # boxes known to show nothing


@dataclass(frozen=True)
class Dataset:
    classes: tuple[str, ...]
    samples: list[Sample]

    def people(self) -> "Dataset":
        """The same pictures with only their people, under the one class ``person``."""
        wanted = [index for index, name in enumerate(self.classes) if name.casefold() in PERSON_NAMES]
        if not wanted and len(self.classes) > 1:
            raise InputError("no class is called “person”; the classes are %(names)s", names=", ".join(self.classes))
        samples = []
        for sample in self.samples:
            xyxy = sample.xyxy[np.isin(sample.class_ids, wanted or [0])]
            samples.append(Sample(sample.path, xyxy, np.zeros(len(xyxy), int), sample.held_out))
        return Dataset(("person",), samples)


def collect(pictures: Iterable[tuple[Path, Sequence[NamedBox], bool]], classes: Iterable[str] = ()) -> Dataset:
    """Build a data set from ``(picture, boxes, held_out)``. Boxes with no area are dropped."""
    ids = {name: index for index, name in enumerate(dict.fromkeys(classes))}
    samples = []
    for path, boxes, held_out in pictures:
        xyxy = np.array([box for _, box in boxes], np.float32).reshape(-1, 4)
        if not np.isfinite(xyxy).all():
            raise InputError("%(file)s: one of its boxes is not made of numbers", file=path)
        class_ids = np.array([ids.setdefault(name, len(ids)) for name, _ in boxes], int)
        real = (xyxy[:, 2:] > xyxy[:, :2]).all(axis=1)
        samples.append(Sample(path, xyxy[real], class_ids[real], held_out))
    return Dataset(tuple(ids), samples)


def names_held_out_split(path: Path, root: Path) -> bool:
    words = "/".join(path.relative_to(root).with_suffix("").parts).lower().replace("_", "/").split("/")
    return any(word.rstrip("0123456789") in {"val", "valid", "validation", "test"} for word in words)


class PictureIndex:
    """Finds the picture that a label file means, wherever below the root it lies."""

    def __init__(self, root: Path) -> None:
        self.paths = find_files(root, IMAGE_SUFFIXES)
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        for path in self.paths:
            self._by_stem[path.stem.casefold()].append(path)

    def find(self, name: str, label_file: Path) -> Path | None:
        """Of the pictures with this name, the one whose folders are most like the label file's."""
        wanted = Path(name.replace("\\", "/"))
        if (label_file.parent / wanted).is_file():
            return label_file.parent / wanted
        hints = {*label_file.parent.parts, *wanted.parts, *label_file.stem.split("_"), "JPEGImages"}
        return max(
            self._by_stem.get(wanted.stem.casefold(), ()),
            key=lambda path: (len(hints.intersection(path.parts)), -len(path.parts)),
            default=None,
        )

    def require(self, name: str, label_file: Path) -> Path:
        if path := self.find(name, label_file):
            return path
        raise InputError("%(file)s: its picture %(name)s is missing", file=label_file, name=name)
