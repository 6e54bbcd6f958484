"""Pascal VOC: an XML file for each picture, and masks in which each class has a colour."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

import cv2
import numpy as np
from defusedxml import ElementTree

from vision.arrays import Floats, Image
from vision.errors import InputError
from vision.images import find_files, picture_size, png_bytes, read_image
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
from vision.labels.frames import as_shown
from vision.labels.masks import bounding_box, class_mask, joined, trace

SIDES = ("xmin", "ymin", "xmax", "ymax")
Colour = tuple[int, ...]


def read_voc(root: Path, index: PictureIndex) -> Dataset | None:
    held_out, pictures = _held_out(root), []
    for file in find_files(root, {".xml"}):
        try:
            annotation = ElementTree.fromstring(file.read_bytes())
            boxes = _objects(annotation, file.parent.parent / "SegmentationObject" / f"{file.stem}.png")
            declared_wh = (_side(annotation, "width"), _side(annotation, "height"))
        except (LookupError, ParseError, ValueError) as error:
            raise InputError("%(file)s: not valid VOC labels (%(cause)s)", file=file, cause=error) from error
        if annotation.tag == "annotation":
            # Pictures get renamed together with their XML files, whose <filename> then goes stale.
            path = index.find(f"{file.stem}.jpg", file) or index.require(
                annotation.findtext("filename") or file.stem, file
            )
            boxes = as_shown(boxes, declared_wh, path, file)
            pictures.append((path, boxes, file.stem in held_out or names_held_out_split(file.parent / "x", root)))
    names = [*_label_map(root), *sorted({box[0] for _, boxes, _ in pictures for box in boxes})]
    return collect(pictures, names) if pictures else None


def read_voc_masks(root: Path, index: PictureIndex) -> Dataset | None:
    """A set that has only class masks and their label map. Each patch of a colour is one thing."""
    colours, held_out, pictures = _label_map(root), _held_out(root), []
    for file in find_files(root, {".png"}) if colours else ():
        if file.parent.name == "SegmentationClass":
            path, mask = index.find(f"{file.stem}.jpg", file.parent.parent / "x"), read_image(file)
            if path is None or path.parent.name.startswith("Segmentation"):
                raise InputError("%(file)s: its picture %(name)s is missing", file=file, name=file.stem)
            patches = ((name, one) for name, rgb in colours.items() if rgb for one in _patches(mask, rgb))
            pictures.append((path, [(name, bounding_box(one), one) for name, one in patches], file.stem in held_out))
    return collect(pictures, colours) if pictures else None


def voc_files(samples: Mapping[str, Sample], classes: Sequence[str]) -> Files:
    palette = [_colour(number) for number in range(len(classes) + 1)]
    rows = (
        f"{name}:{','.join(map(str, rgb))}::\n" for name, rgb in zip(["background", *classes], palette, strict=True)
    )
    yield "labelmap.txt", "".join(["# label:color_rgb:parts:actions\n", *rows]).encode()
    masked = any(sample.outlines for sample in samples.values())
    for split, held_out in (("train", False), ("val", True)):
        stems = "".join(f"{stem}\n" for stem, sample in samples.items() if sample.held_out == held_out)
        for purpose in ("Main", "Segmentation")[: 1 + masked]:
            yield f"ImageSets/{purpose}/{split}.txt", stems.encode()
    for stem, sample in samples.items():
        name, size_wh = stem + sample.path.suffix, picture_size(sample.path)
        yield f"JPEGImages/{name}", sample.path
        yield f"Annotations/{stem}.xml", _annotation(name, size_wh, sample, classes)
        if masked:
            mask = np.array(palette, np.uint8)[:, ::-1][class_mask(sample, size_wh)]
            yield f"SegmentationClass/{stem}.png", png_bytes(mask)


def _held_out(root: Path) -> set[str]:
    return {
        line
        for purpose in ("Main", "Segmentation")
        for file in root.rglob(f"ImageSets/{purpose}/*.txt")
        if file.stem in {"val", "test"}
        for line in lines_of(file)
    }


def _label_map(root: Path) -> dict[str, Colour]:
    """Lines of ``name:r,g,b:parts:actions``. A class may have no colour, and black is the background's."""
    colours = {}
    for file in (text for text in find_files(root, {".txt"}) if text.name.lower() == "labelmap.txt"):
        for number, line in enumerate(lines_of(file), 1):
            if line.count(":") >= 3 and not line.startswith("# "):
                name, rgb, _, _ = line.rsplit(":", 3)
                if not re.fullmatch(r"(\d{1,3}, ?\d{1,3}, ?\d{1,3})?", rgb):
                    raise InputError("%(file)s, line %(line)s: expected name:red,green,blue::", file=file, line=number)
                colours[name] = tuple(map(int, rgb.split(","))) if rgb else ()
    return {name: rgb for name, rgb in colours.items() if rgb != (0, 0, 0)}


def _side(annotation: Element, name: str) -> float:
    return float(annotation.findtext(f"size/{name}", "").strip() or 0)


def _objects(annotation: Element, mask_file: Path) -> list[NamedBox]:
    mask = read_image(mask_file) if mask_file.is_file() else None
    boxes: list[NamedBox] = []
    for number, thing in enumerate(annotation.iterfind("object"), 1):
        corners = [float(each.text or "") for each in thing.iterfind("polygon//*") if each.tag[0] in "xy"]
        if len(corners) >= 6:
            outline: Floats | None = np.array(corners, np.float32).reshape(-1, 2)
        else:
            outline = None if mask is None else joined(_patches(mask, _colour(number)))
        if outline is None or thing.find("bndbox") is not None:
            box = [float(thing.findtext(f"bndbox/{side}", "")) for side in SIDES]
        else:
            box = bounding_box(outline)
        boxes.append((thing.findtext("name", "").strip(), box, outline))
    return boxes


def _patches(mask: Image, rgb: Colour) -> list[Floats]:
    return trace(cv2.inRange(mask, np.array(rgb[::-1]), np.array(rgb[::-1])) > 0)


def _colour(number: int) -> Colour:
    """VOC's palette deals a number's bits out to red, green and blue, from their highest bits down."""
    return tuple(sum((number >> (3 * bit + channel) & 1) << (7 - bit) for bit in range(8)) for channel in range(3))


def _annotation(name: str, size_wh: tuple[int, int], sample: Sample, classes: Sequence[str]) -> bytes:
    def add(parent: Element, values: Mapping[str, object]) -> Element:
        for tag, value in values.items():
            SubElement(parent, tag).text = f"{round(value, 2):.10g}" if isinstance(value, float) else str(value)
        return parent

    annotation = add(Element("annotation"), {"filename": name})
    add(SubElement(annotation, "size"), {"width": size_wh[0], "height": size_wh[1], "depth": 3})
    for class_id, box, outline in sample.marks():
        thing = add(SubElement(annotation, "object"), {"name": classes[class_id], "truncated": 0, "difficult": 0})
        add(SubElement(thing, "bndbox"), dict(zip(SIDES, box, strict=True)))
        if outline is not None:
            polygon = SubElement(thing, "polygon")
            for number, (x, y) in enumerate(outline.tolist(), 1):
                add(polygon, {f"x{number}": x, f"y{number}": y})
    text: bytes = tostring(annotation, "utf-8")
    return text
