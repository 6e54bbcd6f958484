"""YOLO: a text file for each picture, with boxes as shares of its size."""

from pathlib import Path

import numpy as np
import yaml

from vision.errors import InputError
from vision.images import find_files, read_image
from vision.labels.dataset import Dataset, NamedBox, PictureIndex, collect, names_held_out_split


def read_yolo(root: Path, index: PictureIndex) -> Dataset | None:
    texts = find_files(root, {".txt"})
    label_files = {picture: file for file in texts if (picture := index.find(f"{file.stem}.jpg", file))}
    if not label_files:
        return None
    names = _class_names(root, texts)
    pictures = (
        # By the format's convention, a picture with no label file shows nothing.
        (
            path,
            _boxes(label_files[path], path, names) if path in label_files else [],
            names_held_out_split(path.parent / "x", root),
        )
        for path in index.paths
    )
    return collect(pictures, names.values())


def _class_names(root: Path, texts: list[Path]) -> dict[int, str]:
    for file in find_files(root, {".yaml", ".yml"}):
        try:
            document = yaml.safe_load(file.read_bytes())
            if isinstance(document, dict) and (names := document.get("names")):
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(number): str(name) for number, name in pairs}
        except (yaml.YAMLError, ValueError, TypeError) as error:
            raise InputError("%(file)s: not a valid list of classes", file=file) from error
    for file in [*find_files(root, {".names"}), *(text for text in texts if text.name == "classes.txt")]:
        return dict(enumerate(filter(None, map(str.strip, file.read_text("utf-8-sig", "replace").splitlines()))))
    return {}


def _boxes(file: Path, picture: Path, names: dict[int, str]) -> list[NamedBox]:
    size_wh = np.array(read_image(picture).shape[1::-1])
    boxes: list[NamedBox] = []
    for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            class_id, *values = map(float, line.split())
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
        boxes.append((name, (shares * size_wh).ravel().tolist()))
    return boxes
