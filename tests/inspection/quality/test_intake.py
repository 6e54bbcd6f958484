"""Pictures through the API and in ZIPs, judged by a real model."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from django.db import connection

from inspection.quality import uploads
from inspection.quality.intake import Destination, inspect_file
from inspection.quality.models import Record, Source, Upload
from simulator.steel import Defect, steel_picture
from tests.inspections import SCRATCH, png, steel_png, upload, zipped
from twin.registry.versions import live_version

API = "/api/v1/workshops/hall/"


def post(client, path, key=None, **fields):
    return client.post(API + path, fields, format="multipart", headers={"Idempotency-Key": key} if key else {})


def test_a_picture_is_judged_measured_and_stored_once_for_its_key(api_as, station, steel_version):
    client, data = api_as("edge"), steel_png(1, SCRATCH)
    first, again = (post(client, "inspections/", "k", image=upload("P7.png", data), station="gate") for _ in range(2))
    record = first.json()
    assert (first.status_code, again.status_code, again.json()) == (201, 200, record)
    assert [record[name] for name in ("part", "verdict", "label", "model_version")] == ["P7", "fail", "scratches", "v2"]
    assert record["defects"][0]["centre_mm"] == pytest.approx([60, 50], abs=6)
    assert post(client, "inspections/", "k", image=upload("P7.png", steel_png(2))).status_code == 409
    assert Record.objects.count() == 1
    assert api_as("viewer").get(record["picture"]).getvalue() == data


def test_the_same_key_from_several_senders_at_once_makes_one_record(transactional_db, product, steel_version):
    def send(_):
        try:
            return inspect_file(Destination(product).arrival(Source.API, "a.png", "k"), steel_png(1))[0].pk
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, range(4))) == {Record.objects.get().pk}


def test_a_sixteen_bit_tiff_passes_and_is_shown_as_a_jpeg(api_as, steel_version):
    tiff = cv2.imencode(".tif", steel_picture(3)[..., 0].astype(np.uint16) * 257)[1].tobytes()
    client = api_as("quality")
    record = post(client, "inspections/", image=upload("a.tif", tiff)).json()
    assert record["verdict"] == "pass"
    for kind, start in (("view", b"\xff\xd8"), ("thumbnail", b"\xff\xd8"), ("heat", b"\x89P")):
        assert client.get(f"{API}records/{record['id']}/pictures/{kind}/").content.startswith(start)


def test_the_shipped_model_passes_nothing(api_as, product):
    assert post(api_as("quality"), "inspections/", image=upload("a.png", steel_png(3))).json()["verdict"] != "pass"


def test_a_zip_keeps_its_good_files_names_the_rest_and_survives_a_restart(api_as, steel_version, monkeypatch):
    monkeypatch.setattr(uploads, "LIMITS", replace(uploads.LIMITS, file_mb=1))
    files = {
        "卷7/a.png": steel_png(1),
        "卷7/cut.png": steel_png(2)[:900],
        "卷7/b.png": steel_png(3, SCRATCH),
        "huge.bmp": bytes(2**21),
        "notes.txt": b"x",
    }
    client = api_as("quality")
    started = post(client, "inspection-uploads/", file=upload("week.zip", zipped(files)))
    assert started.status_code == 202
    stop = threading.Event()
    monkeypatch.setattr(stop, "is_set", lambda: Record.objects.exists())
    uploads.work_off_uploads(stop)
    Upload.objects.update(done=0, counts={})  # as if it was killed before it could note its progress
    uploads.work_off_uploads(threading.Event())
    done = client.get(f"{API}inspection-uploads/{started.json()['id']}/").json()
    assert (done["finished"], done["done"], done["counts"]) == (True, 5, {"pass": 1, "fail": 1})
    assert [cause.split(":")[0] for cause in done["refused"]] == ["卷7/cut.png", "huge.bmp", "notes.txt"]
    assert sorted(Record.objects.values_list("part__batch__code", "part__code")) == [("卷7", "a"), ("卷7", "b")]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("bomb.zip", zipped({"a.bmp": bytes(2**21)}), "bomb.zip: it unpacks to more than 1 MB"),
        ("torn.zip", b"PK", "torn.zip: not a ZIP"),
        ("empty.jpg", b"", "empty.jpg: not a JPEG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(api_as, product, monkeypatch, name, data, cause):
    monkeypatch.setattr(uploads, "LIMITS", replace(uploads.LIMITS, total_mb=1))
    answer = post(api_as("quality"), "inspection-uploads/", file=upload(name, data))
    assert answer.status_code == 400 and cause in answer.json()["detail"]
    assert not Record.objects.exists() and not Upload.objects.exists()


def test_a_new_class_is_learned_from_a_few_examples(api_as, client_as, product, steel_version, work):
    def holed(seed):
        image = steel_picture(seed)
        for x, y in np.random.default_rng(seed).integers(30, 226, (12, 2)).tolist():
            cv2.circle(image, (x, y), 7, (255, 255, 255), 2)
        return upload(f"{seed}.png", png(image))

    client = api_as("quality")
    assert post(client, "inspections/", image=holed(0)).json()["verdict"] == "review"
    for seed in range(1, 8):
        assert post(client, "inspection-uploads/", file=holed(seed), example_of="Rings").status_code == 201
    client_as("quality").post("/workshops/hall/quality/products/strip/teach/", {"train": "edge"})
    work()
    assert live_version(product.slot).number == 3
    scratched = upload("s.png", steel_png(5, Defect("scratches", 90, 150, 55)))
    assert [post(client, "inspections/", image=each).json()["label"] for each in (holed(9), scratched)] == [
        "Rings",
        "scratches",
    ]
