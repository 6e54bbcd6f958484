import io
import json

import cv2
import numpy as np
import PIL.Image
import pytest
from faster_coco_eval.core import mask as rle

from vision.archives import unpack_zip
from vision.errors import InputError
from vision.images import picture_size, read_image
from vision.labels.dataset import collect
from vision.labels.masks import bounding_box, class_mask
from vision.labels.reader import read_labels
from vision.labels.writer import FORMATS, zipped

CLASSES = ("no", "螺丝刀 <2>", "7", "unused")
SIZE = (200, 100)


@pytest.fixture
def picture(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((*SIZE[::-1], 3), np.uint8))
    return tmp_path / "a.png"


def written(dataset, form, folder):
    samples = {f"frame.{number}": sample for number, sample in enumerate(dataset.samples)}
    unpack_zip(io.BytesIO(b"".join(zipped(FORMATS[form](samples, dataset.classes)))), "set.zip", folder)
    return folder


@pytest.mark.parametrize("form", FORMATS)
def test_boxes_outlines_class_ids_and_the_split_read_back(picture, tmp_path, form):
    random = np.random.default_rng(1)

    def mark():
        corners = (random.random((random.integers(2, 7), 2)) * SIZE).astype(np.float32)
        return CLASSES[random.integers(3)], bounding_box(corners), corners if len(corners) > 2 else None

    dataset = collect([(picture, [mark() for _ in range(count)], count > 5) for count in range(8)], CLASSES)
    again = read_labels(written(dataset, form, tmp_path / "out"))
    assert again.classes == CLASSES
    for before, after in zip(dataset.samples, sorted(again.samples, key=lambda one: one.path.name), strict=True):
        assert after.held_out == before.held_out
        for old, new in zip(before.marks(), after.marks(), strict=True):
            assert new[:2] == (old[0], pytest.approx(old[1], abs=0.02))
            assert new[2] is None if old[2] is None else new[2] == pytest.approx(old[2], abs=0.02)


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def test_a_set_of_masks_alone_gives_outlines(picture, tmp_path):
    outline = np.array([[20, 10], [120, 30], [60, 90]], np.float32)
    dataset = collect([(picture, [(CLASSES[1], bounding_box(outline), outline)], False)], CLASSES)
    folder = written(dataset, "voc", tmp_path / "out")
    (folder / "Annotations" / "frame.0.xml").unlink()
    (sample,) = read_labels(folder).samples
    assert sample.path.parent.name == "JPEGImages"
    assert overlap(class_mask(sample, SIZE) == 2, class_mask(dataset.samples[0], SIZE) == 2) > 0.97


def coco_with(folder, segmentation):
    note = {"image_id": 1, "category_id": 1, "segmentation": segmentation}
    images, categories = [{"id": 1, "file_name": "a.png"}], [{"id": 1, "name": "driver"}]
    (folder / "a.json").write_text(json.dumps({"images": images, "categories": categories, "annotations": [note]}))
    return folder


def test_a_coco_mask_in_two_pieces_is_one_thing(picture):
    mask = np.zeros(SIZE[::-1], np.uint8, order="F")
    mask[10:50, 20:60] = mask[40:90, 80:150] = 1
    packed = rle.encode(mask)
    (sample,) = read_labels(coco_with(picture.parent, packed | {"counts": packed["counts"].decode()})).samples
    assert sample.xyxy == pytest.approx(np.array([[20, 10, 150, 90]]), abs=0.5)
    assert overlap(class_mask(sample, SIZE) > 0, mask > 0) > 0.98


@pytest.mark.parametrize(
    "segmentation", [{"size": [10, 10], "counts": [5, 500]}, {"size": [10**6, 10**6], "counts": [1]}, [[1] * 7], 3]
)
def test_a_faulty_mask_is_named(picture, segmentation):
    with pytest.raises(InputError, match=r"a\.json: not valid COCO"):
        read_labels(coco_with(picture.parent, segmentation))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
def test_a_pictures_size_is_that_of_the_picture_as_it_is_read(tmp_path, suffix):
    exif, path = PIL.Image.Exif(), tmp_path / f"a{suffix}"
    exif[0x0112] = 6
    PIL.Image.new("RGB", SIZE).save(path, exif=exif)
    assert picture_size(path) == read_image(path).shape[1::-1]
