import io
import json
import zipfile
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from hitl.review.classes import add_class, classes_of
from hitl.review.models import Item, Labelled
from hitl.review.samples import Capture, remove_slot, samples_of, set_labels, store
from hitl.review.shapes import Shape
from tests.reviews import frame, jpeg, person
from vision.labels.writer import zipped

API = "/api/v1/workshops/hall/samples/"
FIELDS = "digest name camera taken reason held_out pinned label marks labelled labelled_by"
TRIANGLE = ((10.25, 20), (90, 30.5), (40, 150))
LABELS = {
    "people": {"shapes": [person(10.33, score=0.4), person(100, negative=True), person(200)]},
    "defects": {"label": "锈: spots", "shapes": [Shape(label="scratches", box=(0, 0, 320, 7.5))]},
    "tools": {"shapes": [Shape(label="锈: spots", polygon=TRIANGLE)]},
}


@pytest.fixture
def admin(api_as):
    return api_as("admin")


def export(admin, task, form):
    response = admin.get(f"{API}export/", {"task": task, "format": form})
    with zipfile.ZipFile(io.BytesIO(b"".join(response))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def bring(admin, task, files):
    upload = SimpleUploadedFile("set.zip", b"".join(zipped(files.items())))
    report = admin.post(f"{API}import/", {"task": task, "file": upload}, format="multipart").json()
    return {name: value for name, value in report.items() if value}


@pytest.mark.parametrize("form", ["coco", "voc", "yolo"])
@pytest.mark.parametrize("task", LABELS)
def test_a_round_trip_loses_nothing(tasks, admin, task, form):
    slot = getattr(tasks, task)
    if task != "people":
        add_class(slot, "unused", None)
        add_class(slot, "锈: spots", None)
    taken = datetime(2027, 3, 1, 8, tzinfo=UTC)
    store(
        slot, Capture(frame(1), "ceiling", taken, "doubt", labelled=Labelled.PERSON, labelled_by="ann", **LABELS[task])
    )
    empty = {"label": "good" if task == "defects" else "", "held_out": True, "pinned": True}
    store(slot, Capture(jpeg(2), reason="hourly", name="夜.jpg", labelled=Labelled.MODEL, labelled_by="detr", **empty))
    before, classes = list(samples_of(slot).values(*FIELDS.split())), classes_of(slot)
    store(slot, Capture(jpeg(3), shapes=[person()]))
    files = export(admin, task, form)
    remove_slot(slot)
    assert bring(admin, task, files) == {"added": 2}
    assert (list(samples_of(slot).values(*FIELDS.split())), classes_of(slot)) == (before, classes)
    assert (bring(admin, task, files), tasks.changes) == ({"unchanged": 2}, [slot])


def test_corrections_made_in_another_tool_come_back_but_an_old_export_undoes_nobodys_work(tasks, admin):
    sample = store(tasks.people, Capture(jpeg(), labelled=Labelled.MODEL, labelled_by="detr", **LABELS["people"]))
    files = export(admin, "people", "yolo")
    set_labels(sample, Labelled.PERSON, "ann", shapes=[person(50)])
    assert bring(admin, "people", files) == {"kept": 1}
    (labels,) = (name for name in files if name.startswith("labels/"))
    assert bring(admin, "people", files | {labels: b"0 0.5 0.5 0.5 0.5"}) == {"updated": 1}
    sample.refresh_from_db()
    assert sample.labelled == Labelled.IMPORTED
    assert sample.shapes == [Shape(label="person", box=(80, 50, 240, 150)), person(100, negative=True)]


def coco(*names, classes=("Worker", "forklift")):
    images = [{"id": number, "file_name": name} for number, name in enumerate(names)]
    categories = [{"id": number, "name": name} for number, name in enumerate(classes)]
    boxes = [{"image_id": 0, "category_id": each["id"], "bbox": [5, 5, 20, 20]} for each in categories]
    return json.dumps({"images": images, "categories": categories, "annotations": boxes}).encode()


def test_other_classes_and_damaged_pictures_are_reported_and_the_rest_is_kept(tasks, admin):
    files = {"set/labels.json": coco("a.jpg", "b.jpg"), "set/a.jpg": jpeg(), "set/b.jpg": b"oops", "c.jpg": jpeg(1)}
    assert bring(admin, "people", files) == {
        "added": 1,
        "unlisted": 1,
        "left_out": {"forklift": 1},
        "refused": ["set/b.jpg: not a JPEG, PNG, BMP or TIFF picture, or a damaged one"],
    }


def test_a_phone_photo_is_kept_in_a_format_that_browsers_show(tasks, admin):
    photo = io.BytesIO()
    Image.new("RGB", (96, 64), "grey").save(photo, "HEIF")
    files = {"车间/照片.HEIC": photo.getvalue(), "__MACOSX/车间/._照片.HEIC": b"fork"}
    assert bring(admin, "people", files) == {"queued": 1}
    sample = samples_of(tasks.people).get()
    assert (sample.name, sample.path.suffix, sample.width) == ("车间/照片.HEIC", ".jpg", 96)


def test_faulty_labels_refuse_the_whole_set_by_name(tasks, admin, tmp_path):
    (tmp_path / "outside.jpg").write_bytes(jpeg(1))
    for labels, cause in {
        coco("a.jpg")[:-9]: "labels.json: not valid COCO",
        coco("a.jpg", classes=["cat"]): "None of its classes (cat)",
        coco("a.jpg", str(tmp_path / "outside.jpg")): "labels.json: its picture",
    }.items():
        assert bring(admin, "people", {"labels.json": labels, "a.jpg": jpeg()})["detail"].startswith(cause)
    assert not samples_of(tasks.people).exists()


def test_folders_are_classes_for_steel_and_a_picture_with_no_class_is_never_taken_for_good(tasks, admin):
    files = {"Good/1.jpg": jpeg(1), "Rolled-in scale/2.jpg": jpeg(2), "pits/3.jpg": jpeg(3), "4.jpg": jpeg(4)}
    assert bring(admin, "defects", files) == {"added": 3, "queued": 1}
    assert sorted(samples_of(tasks.defects).values_list("label", flat=True)) == ["", "good", "pits", "rolled-in_scale"]
    files = {"a.json": coco("5.jpg", "6.jpg", classes=["scratches"]), "5.jpg": jpeg(5), "6.jpg": jpeg(6)}
    assert bring(admin, "defects", files) == {"added": 1, "queued": 1}
    assert sorted(Item.objects.values_list("sample__name", flat=True)) == ["4.jpg", "6.jpg"]


@pytest.mark.parametrize("name", ["coco_instances", "voc_dataset1", "yolo_dataset/labels", "yolo_dataset/strict"])
def test_sets_written_by_another_tool_are_imported(tasks, admin, data, name):
    folder = data / "formats" / "labels" / name
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    assert bring(admin, "gestures", files).keys() <= {"added", "unchanged", "unlisted"}
    assert sum(len(sample.shapes) for sample in samples_of(tasks.gestures)) >= 2
