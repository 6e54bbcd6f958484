"""YOLO: a text file for each picture, with boxes as shares of its size."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import yaml

from vision.errors import InputError
from vision.images import find_files, picture_size
from vision.labels.dataset import (
    Dataset,
    Files,
    NamedBox,
    PictureIndex,
    Sample,
    collect,
    lines_of,
    names_held_out_split,
)


def read_yolo(root: Path, index: PictureIndex) -> Dataset | None:
    texts = find_files(root, {".txt"})
    label_files = {picture: file for file in texts if (picture := index.find(f"{file.stem}.jpg", file))}
    if not label_files:
        return None
    names = _class_names(root, texts)
    pictures = [
        # By the format's convention, a picture with no label file shows nothing.
        (
            path,
            _boxes(label_files[path], path, names) if path in label_files else [],
            names_held_out_split(path.parent / "x", root),
        )
        for path in index.paths
    ]
    return collect(pictures, names.values() or sorted({box[0] for _, boxes, _ in pictures for box in boxes}, key=int))


def _class_names(root: Path, texts: list[Path]) -> dict[int, str]:
    for file in find_files(root, {".yaml", ".yml"}):
        try:
            document = yaml.safe_load(file.read_bytes())
            if isinstance(document, dict) and (names := document.get("names")):
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(number): _name(name) for number, name in sorted(pairs, key=lambda pair: int(pair[0]))}
        except (yaml.YAMLError, ValueError, TypeError) as error:
            raise InputError("%(file)s: not a valid list of classes", file=file) from error
    for file in [*find_files(root, {".names"}), *(text for text in texts if text.name.lower() == "classes.txt")]:
        return dict(enumerate(filter(None, lines_of(file))))
    return {}


def _name(value: object) -> str:
    if value is None or isinstance(
        value, list | dict
    ):  # which, through YAML's aliases, can stand for gigabytes of text
        raise TypeError
    return str(value)


def _boxes(file: Path, picture: Path, names: dict[int, str]) -> list[NamedBox]:
    size_wh = np.array(picture_size(picture))
    boxes: list[NamedBox] = []
    for number, line in enumerate(lines_of(file), 1):
        if not line:
            continue
        try:
            class_id, *values = map(float, line.replace(",", ".").split())
            if len(values) in {4, 5}:  # a fifth is a tool's confidence
                centre, sides = np.reshape(values[:4], (2, 2))
                outline = np.array([centre - sides / 2, centre + sides / 2])
            else:
                outline = np.reshape(values, (-1, 2))
            shares = np.array([outline.min(axis=0), outline.max(axis=0)])
            name = names[int(class_id)] if names else str(int(class_id))
        except (ValueError, KeyError, OverflowError):
            shares = None
        if shares is None or not (np.abs(shares - 0.5) <= 1).all():
            raise InputError(
                "%(file)s, line %(line)s: expected a listed class number, then x, y, width and height from 0 to 1",
                file=file,
                line=number,
            )
        boxes.append((name, (shares * size_wh).ravel().tolist(), outline * size_wh if len(outline) > 2 else None))
    return boxes


def yolo_files(samples: Mapping[str, Sample], classes: Sequence[str]) -> Files:
    scored_on = "val" if any(sample.held_out for sample in samples.values()) else "train"
    document = {"train": "images/train", "val": f"images/{scored_on}", "names": dict(enumerate(classes))}
    yield "data.yaml", yaml.safe_dump(document, allow_unicode=True, sort_keys=False).encode()
    for stem, sample in samples.items():
        split, size_wh, lines = "val" if sample.held_out else "train", np.array(picture_size(sample.path)), []
        for class_id, (x1, y1, x2, y2), outline in sample.marks():
            pairs = np.array([[(x1 + x2) / 2, (y1 + y2) / 2], [x2 - x1, y2 - y1]]) if outline is None else outline
            lines.append(" ".join([str(class_id), *(f"{share:.6f}" for share in (pairs / size_wh).ravel())]) + "\n")
        yield f"labels/{split}/{stem}.txt", "".join(lines).encode()
        yield f"images/{split}/{stem}{sample.path.suffix}", sample.path
