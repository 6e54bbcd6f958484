"""Pascal VOC: an XML file for each picture."""

from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

from vision.errors import InputError
from vision.images import find_files
from vision.labels.dataset import Dataset, NamedBox, PictureIndex, collect, names_held_out_split


def read_voc(root: Path, index: PictureIndex) -> Dataset | None:
    held_out = {
        line.strip()
        for file in root.rglob("ImageSets/Main/*.txt")
        if file.stem in {"val", "test"}
        for line in file.read_text("utf-8-sig", "replace").splitlines()
    }
    pictures = []
    for file in find_files(root, {".xml"}):
        try:
            annotation = ElementTree.fromstring(file.read_bytes())
            boxes: list[NamedBox] = [
                (
                    thing.findtext("name", "").strip(),
                    [float(thing.findtext(f"bndbox/{side}", "")) for side in ("xmin", "ymin", "xmax", "ymax")],
                )
                for thing in annotation.iterfind("object")
            ]
        except (ParseError, ValueError) as error:
            raise InputError("%(file)s: not valid VOC labels (%(cause)s)", file=file, cause=error) from error
        if annotation.tag == "annotation":
            # Pictures get renamed together with their XML files, whose <filename> then goes stale.
            path = index.find(f"{file.stem}.jpg", file) or index.require(
                annotation.findtext("filename") or file.stem, file
            )
            pictures.append((path, boxes, file.stem in held_out or names_held_out_split(file.parent / "x", root)))
    return collect(pictures, sorted({name for _, boxes, _ in pictures for name, _ in boxes})) if pictures else None
