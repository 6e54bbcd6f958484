"""Labelled pictures, whatever format they came in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np

from vision.arrays import Floats, Ints
from vision.errors import InputError
from vision.images import IMAGE_SUFFIXES, find_files

PERSON_NAMES = frozenset({"person", "people", "persons", "pedestrian", "human", "worker", "人", "行人", "人员"})

NamedBox = tuple[str, Sequence[float]] | tuple[str, Sequence[float], Floats | None]  # the third is its outline
Files = Iterator[tuple[str, bytes | Path]]  # relative paths, each with its content or the file that has it


@dataclass(frozen=True)
class Sample:
    path: Path
    xyxy: Floats
    class_ids: Ints
    held_out: bool = False  # the set's own split keeps it from training
    outlines: tuple[Floats | None, ...] = ()  # none at all, or for each box its polygon's corners, if it has any
    label: str = ""  # the class of the whole picture
    negatives: Floats = field(default_factory=lambda: np.zeros((0, 4), np.float32))  # boxes known to show nothing

    def marks(self) -> Iterator[tuple[int, list[float], Floats | None]]:
        """Each box's class id, corners and outline."""
        outlines = self.outlines or [None] * len(self.xyxy)
        return zip(self.class_ids.tolist(), self.xyxy.tolist(), outlines, strict=True)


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
        xyxy = np.array([box[1] for box in boxes], np.float32).reshape(-1, 4)
        outlines = [box[2] if len(box) == 3 else None for box in boxes]
        if not all(np.isfinite(numbers).all() for numbers in (xyxy, *outlines) if numbers is not None):
            raise InputError("%(file)s: one of its boxes is not made of numbers", file=path)
        class_ids = np.array([ids.setdefault(box[0], len(ids)) for box in boxes], int)
        real = (xyxy[:, 2:] > xyxy[:, :2]).all(axis=1)
        kept = tuple(compress(outlines, np.ravel(real))) if any(outline is not None for outline in outlines) else ()
        samples.append(Sample(path, xyxy[real], class_ids[real], held_out, kept))
    return Dataset(tuple(ids), samples)


def lines_of(file: Path) -> list[str]:
    """Stripped, with the empty ones kept so that they can be counted."""
    try:
        return [line.strip() for line in file.read_text("utf-8-sig").splitlines()]
    except UnicodeError:
        raise InputError("%(file)s: not UTF-8 text; save it as UTF-8", file=file) from None


def names_held_out_split(path: Path, root: Path) -> bool:
    words = "/".join(path.relative_to(root).with_suffix("").parts).lower().replace("_", "/").split("/")
    return any(word.rstrip("0123456789") in {"val", "valid", "validation", "test"} for word in words)


class PictureIndex:
    """Finds the picture that a label file means, wherever below the root it lies."""

    def __init__(self, root: Path, *, confined: bool = False) -> None:
        """Unless it is ``confined``, a label file may also point outside the root."""
        self._fence = root.resolve() if confined else None
        self.paths = find_files(root, IMAGE_SUFFIXES)
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        for path in self.paths:
            self._by_stem[path.stem.casefold()].append(path)

    def find(self, name: str, label_file: Path) -> Path | None:
        """Of the pictures with this name, the one whose folders are most like the label file's."""
        wanted = Path(name.replace("\\", "/"))
        named = label_file.parent / wanted
        if (self._fence is None or named.resolve().is_relative_to(self._fence)) and named.is_file():
            return named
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
