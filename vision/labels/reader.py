"""The one reader of box labels."""

from pathlib import Path

from vision.errors import InputError
from vision.labels.coco import read_coco
from vision.labels.dataset import Dataset, PictureIndex
from vision.labels.voc import read_voc, read_voc_masks
from vision.labels.yolo import read_yolo


def read_labels(folder: Path) -> Dataset:
    """Read a COCO, VOC or YOLO folder, whichever it is."""
    if not folder.is_dir():
        raise InputError("%(file)s: no such folder", file=folder)
    if dataset := find_labels(folder, PictureIndex(folder)):
        return dataset
    raise InputError("%(file)s: found no COCO, VOC or YOLO labels with their pictures", file=folder)


def find_labels(folder: Path, index: PictureIndex) -> Dataset | None:
    readers = (read_coco, read_voc, read_voc_masks, read_yolo)
    return next((dataset for read in readers if (dataset := read(folder, index))), None)
