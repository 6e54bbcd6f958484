import json

import cv2
import numpy as np
import pytest
from PIL import Image

from vision.errors import InputError
from vision.images import read_image
from vision.labels.coco import write_coco
from vision.labels.reader import read_labels

VOC = """<annotation><filename>old name.jpg</filename><object><name>Person</name>
<bndbox><xmin>20</xmin><ymin>10</ymin><xmax>60.0</xmax><ymax>50</ymax></bndbox></object></annotation>"""
COCO = {
    "images": [{"id": 7, "file_name": "C:\\export\\工人.JPG"}],
    "categories": [{"id": 3, "name": "person"}, {"id": 4, "name": "helmet"}],
    "annotations": [
        {"image_id": 7, "category_id": 3, "bbox": [20, 10, 40, 40]},
        {"image_id": 7, "category_id": 4, "bbox": [30, 10, 9, 9]},
    ],
}


def folder_with(tmp_path, files):
    (tmp_path / "images").mkdir()
    cv2.imencode(".jpg", np.zeros((100, 200, 3), np.uint8))[1].tofile(tmp_path / "images" / "工人.jpg")
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8", newline="")
    return tmp_path


@pytest.mark.parametrize(
    "files",
    [
        {"annotations/train.json": "\ufeff" + json.dumps(COCO)},
        {"a.json": json.dumps(COCO).replace('"image_id": 7', '"iscrowd": "0", "image_id": "7"')},
        {"Annotations/工人.xml": VOC},
        {"a.json": json.dumps(COCO).replace("person", " person ")},
        {"labels/工人.txt": "0 0,2 0,3 0,2 0,4"},
        {"labels/工人.txt": "1 0.2 0.3 0.2 0.4\n0 0.5 0.5 0.1 0.1", "data.yaml": "names: [helmet, person]"},
        {"labels/工人.txt": "\ufeff\r\n0\t0.2  0.3 0.2 0.4 \r\n\r\n"},
        {"labels/工人.txt": "0 0.1 0.1 0.3 0.1 0.3 0.5 0.1 0.5", "classes.txt": "worker\r\n"},
    ],
)
def test_each_format_gives_the_same_person(tmp_path, files):
    (sample,) = read_labels(folder_with(tmp_path, files)).people().samples
    assert sample.xyxy == pytest.approx(np.array([[20, 10, 60, 50]]))


def test_yolo_boxes_are_shares_of_the_picture_as_shown(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (100, 200)).save(tmp_path / "a.jpg", exif=exif)
    (tmp_path / "a.txt").write_text("0 0.2 0.3 0.2 0.4")
    assert read_labels(tmp_path).samples[0].xyxy == pytest.approx(np.array([[20, 10, 60, 50]]))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "found no COCO, VOC or YOLO labels"),
        ({"a.json": json.dumps(COCO)[:-20]}, r"a\.json: not valid COCO"),
        ({"a.json": json.dumps(COCO).replace("JPG", "x/other.jpg")}, "other.jpg is missing"),
        ({"工人.xml": VOC.replace("<xmin>20</xmin>", "")}, "not valid VOC"),
        ({"工人.xml": VOC, "labelmap.txt": "person:128;0;0::"}, r"labelmap\.txt, line 1"),
        ({"工人.txt": "0 0.2 0.3 0.2 0.4\n0 20 30 20 40"}, "line 2"),
        ({"a.json": json.dumps(COCO).replace("person", "forklift")}, "forklift, helmet"),
    ],
)
def test_faulty_labels_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_labels(folder_with(tmp_path, files)).people()


def test_written_labels_read_back(tmp_path_factory):
    dataset = read_labels(folder_with(tmp_path_factory.mktemp("set"), {"a.json": json.dumps(COCO)}))
    out = tmp_path_factory.mktemp("out")
    write_coco(dataset, out / "labels.json", "")
    again = read_labels(out)
    assert again.classes == dataset.classes
    assert again.samples[0].xyxy == pytest.approx(dataset.samples[0].xyxy)


@pytest.mark.parametrize("name", ["coco_instances", "voc_dataset1", "yolo_dataset"])
def test_sets_written_by_another_tool_are_read(data, name):
    assert sum(len(sample.xyxy) for sample in read_labels(data / "formats" / "labels" / name).samples) >= 2


def labelled_at(form, width, height):
    if form == "voc":
        size = f"<size><width>{width}</width><height>{height}</height></size>"
        return {"Annotations/工人.xml": VOC.replace("<object>", size + "<object>")}
    return {"a.json": json.dumps(COCO | {"images": [COCO["images"][0] | {"width": width, "height": height}]})}


@pytest.mark.parametrize(("form", "orientation"), [("coco", 5), ("coco", 6), ("voc", 7), ("voc", 8)])
def test_boxes_drawn_on_a_photo_that_lay_on_its_side_are_turned_with_it(tmp_path, form, orientation):
    folder_with(tmp_path, labelled_at(form, 200, 100))
    pixels, exif = np.zeros((100, 200), np.uint8), Image.Exif()
    pixels[10:50, 20:60], exif[0x0112] = 255, orientation
    Image.fromarray(pixels).save(tmp_path / "images" / "工人.jpg", exif=exif)
    (sample,) = read_labels(tmp_path).people().samples
    x, y, width, height = cv2.boundingRect((read_image(sample.path)[..., 0] > 128).astype(np.uint8))
    assert sample.xyxy.tolist() == [[x, y, x + width, y + height]]


@pytest.mark.parametrize("form", ["coco", "voc"])
def test_labels_for_a_picture_of_another_size_are_refused(tmp_path, form):
    with pytest.raises(InputError, match="are for 400 × 200 pixels, but the picture has 200 × 100"):
        read_labels(folder_with(tmp_path, labelled_at(form, 400, 200)))
