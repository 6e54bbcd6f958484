"""COCO: JSON files that list pictures, categories and boxes."""

import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from vision.errors import InputError
from vision.images import find_files, read_image
from vision.labels.dataset import Dataset, NamedBox, PictureIndex, collect, names_held_out_split


def read_coco(root: Path, index: PictureIndex) -> Dataset | None:
    pictures: dict[Path, tuple[Path, list[NamedBox], bool]] = {}
    classes: list[str] = []
    for file in find_files(root, {".json"}):
        try:
            document = json.loads(file.read_bytes())
            if not (isinstance(document, dict) and {"images", "annotations", "categories"} <= document.keys()):
                continue
            names = {category["id"]: str(category["name"]) for category in document["categories"]}
            boxes = _boxes_by_picture(document["annotations"], names)
            for image in document["images"]:
                path = index.require(image["file_name"], file)
                pictures.setdefault(path, (path, boxes[image["id"]], names_held_out_split(file, root)))
        except KeyError as error:
            raise InputError("%(file)s: %(name)s is missing", file=file, name=error) from error
        except (ValueError, TypeError) as error:
            raise InputError("%(file)s: not valid COCO labels (%(cause)s)", file=file, cause=error) from error
        classes += names.values()
    return collect(pictures.values(), classes) if pictures else None


def _boxes_by_picture(annotations: list[dict[str, Any]], names: dict[int, str]) -> dict[int, list[NamedBox]]:
    boxes: dict[int, list[NamedBox]] = defaultdict(list)
    for note in annotations:
        if not note.get("iscrowd"):
            x, y, width, height = map(float, note["bbox"])
            boxes[note["image_id"]].append((names[note["category_id"]], (x, y, x + width, y + height)))
    return boxes


def write_coco(dataset: Dataset, file: Path, description: str) -> None:
    """Write labels that point at the pictures where they lie."""
    images: list[dict[str, object]] = []
    notes: list[dict[str, object]] = []
    for image_id, sample in enumerate(dataset.samples, 1):
        height, width = read_image(sample.path).shape[:2]
        name = os.path.relpath(sample.path, file.parent)
        images.append({"id": image_id, "file_name": name, "width": width, "height": height})
        for (x1, y1, x2, y2), class_id in zip(sample.xyxy.tolist(), sample.class_ids.tolist(), strict=True):
            notes.append(
                {
                    "id": len(notes) + 1,
                    "image_id": image_id,
                    "category_id": class_id + 1,
                    "bbox": [round(value, 1) for value in (x1, y1, x2 - x1, y2 - y1)],
                    "area": round((x2 - x1) * (y2 - y1)),
                    "iscrowd": 0,
                }
            )
    categories = [{"id": number, "name": name} for number, name in enumerate(dataset.classes, 1)]
    document = {"info": {"description": description}, "images": images, "annotations": notes, "categories": categories}
    file.write_text(json.dumps(document), "utf-8")
