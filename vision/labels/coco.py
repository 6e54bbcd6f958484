"""COCO: JSON files that list pictures, categories, boxes and outlines."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from faster_coco_eval.core import mask as rle

from vision.arrays import Floats
from vision.errors import InputError
from vision.images import find_files, picture_size
from vision.labels.dataset import Dataset, Files, NamedBox, PictureIndex, Sample, collect, names_held_out_split
from vision.labels.frames import as_shown
from vision.labels.masks import bounding_box, joined, trace

MOST_MASK_PIXELS = 80_000_000


def read_coco(root: Path, index: PictureIndex) -> Dataset | None:
    pictures: dict[Path, tuple[Path, list[NamedBox], bool]] = {}
    classes: list[str] = []
    for file in find_files(root, {".json"}):
        try:
            document = json.loads(file.read_bytes())
            if not (isinstance(document, dict) and {"images", "annotations", "categories"} <= document.keys()):
                continue
            names = {str(category["id"]): _name(category) for category in document["categories"]}
            boxes = _boxes_by_picture(document["annotations"], names)
            for image in document["images"]:
                path = index.require(image["file_name"], file)
                declared_wh = (float(image.get("width") or 0), float(image.get("height") or 0))
                shown = as_shown(boxes[str(image["id"])], declared_wh, path, file)
                pictures.setdefault(path, (path, shown, names_held_out_split(file, root)))
        except KeyError as error:
            raise InputError("%(file)s: %(name)s is missing", file=file, name=error) from error
        except (AttributeError, OverflowError, RuntimeError, TypeError, ValueError) as error:
            raise InputError("%(file)s: not valid COCO labels (%(cause)s)", file=file, cause=error) from error
        classes += names.values()
    return collect(pictures.values(), classes) if pictures else None


def _name(category: dict[str, Any]) -> str:
    if category["name"] is None or not (name := str(category["name"]).strip()):
        raise KeyError("name")
    return name


def _boxes_by_picture(annotations: list[dict[str, Any]], names: dict[str, str]) -> dict[str, list[NamedBox]]:
    boxes: dict[str, list[NamedBox]] = defaultdict(list)
    for note in annotations:
        if not int(note.get("iscrowd") or 0):
            outline = _outline(note.get("segmentation") or [])
            if outline is None or note.get("bbox"):
                x, y, width, height = map(float, note["bbox"])
                box = [x, y, x + width, y + height]
            else:
                box = bounding_box(outline)
            boxes[str(note["image_id"])].append((names[str(note["category_id"])], box, outline))
    return boxes


def _outline(segmentation: list[list[float]] | dict[str, Any]) -> Floats | None:
    if isinstance(segmentation, list):
        return joined([np.array(part, np.float32).reshape(-1, 2) for part in segmentation if len(part) >= 6])
    height, width = map(int, segmentation["size"])
    if not (height > 0 and 0 < height * width <= MOST_MASK_PIXELS):
        raise ValueError(f"a mask of {width} × {height}")
    packed = isinstance(segmentation["counts"], str)
    return joined(trace(rle.decode(segmentation if packed else rle.frPyObjects(segmentation, height, width)) > 0))


def write_coco(dataset: Dataset, file: Path, description: str) -> None:
    """Write labels that point at the pictures where they lie."""
    pictures = [(os.path.relpath(sample.path, file.parent), sample) for sample in dataset.samples]
    file.write_text(_document(pictures, dataset.classes, description), "utf-8")


def coco_files(samples: Mapping[str, Sample], classes: Sequence[str]) -> Files:
    for split, held_out in (("train", False), ("val", True)):
        pictures = [(stem + one.path.suffix, one) for stem, one in samples.items() if one.held_out == held_out]
        if pictures:
            yield f"annotations/instances_{split}.json", _document(pictures, classes, "").encode()
            yield from ((f"images/{split}/{name}", sample.path) for name, sample in pictures)


def _document(pictures: Iterable[tuple[str, Sample]], classes: Sequence[str], description: str) -> str:
    images: list[dict[str, object]] = []
    notes: list[dict[str, object]] = []
    for image_id, (name, sample) in enumerate(pictures, 1):
        width, height = picture_size(sample.path)
        images.append({"id": image_id, "file_name": name, "width": width, "height": height})
        for class_id, (x1, y1, x2, y2), outline in sample.marks():
            notes.append(
                {
                    "id": len(notes) + 1,
                    "image_id": image_id,
                    "category_id": class_id + 1,
                    "bbox": [round(value, 2) for value in (x1, y1, x2 - x1, y2 - y1)],
                    "segmentation": [] if outline is None else [outline.astype(float).round(2).ravel().tolist()],
                    "area": round((x2 - x1) * (y2 - y1) if outline is None else cv2.contourArea(outline)),
                    "iscrowd": 0,
                }
            )
    categories = [{"id": number, "name": name} for number, name in enumerate(classes, 1)]
    info = {"description": description}
    return json.dumps({"info": info, "images": images, "annotations": notes, "categories": categories})
