"""A product at an inspection station, and records made from chosen findings."""

import io
import uuid
import zipfile

import cv2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from hitl.review.answers import Answer
from hitl.review.reviewing import submit
from hitl.review.shapes import Shape
from inspection.quality import library
from inspection.quality.models import Source
from inspection.quality.products import create_product
from inspection.quality.recording import Arrival, Finding, make_record
from inspection.quality.stations import set_up_station
from simulator.steel import Defect, steel_picture
from simulator.steel_model import steel_model
from tests.callers import user_in
from tests.workshops import hall_document
from twin.plan.files import parse_plan
from twin.registry import versions
from vision.inspection.results import Result

SCRATCH = Defect("scratches", 120, 100, 60)
SMALL = steel_picture(0, (64, 64))


def inspection_plan(**camera):
    document = hall_document(
        workstations=[{"slug": "gate", "name": "Gate", "position": [6, 6], "kind": "inspection"}],
        shifts=[{"slug": "all", "name": "All day", "start": "00:00", "end": "00:00", "weekdays": list(range(7))}],
    )
    lens = {"slug": "lens", "name": "Lens", "image_size": [256, 256], "counts_people": False, **camera}
    return parse_plan(document | {"cameras": [*document["cameras"], lens]})


@pytest.fixture
def product(workshop):
    """Out of shadow, with the shipped model, and no pass picked for checking."""
    return create_product(workshop, "Strip", None, mm_per_px=0.5, shadow=False, audit_share=0)


@pytest.fixture
def station(workshop, product):
    return set_up_station(workshop, "gate", None, product=product)


@pytest.fixture(scope="session")
def steel_folder(tmp_path_factory):
    return steel_model(tmp_path_factory.mktemp("steel") / "model")


@pytest.fixture
def steel_version(product, steel_folder):
    version = versions.register(product.slot, steel_folder, None)
    versions.deploy(version, None)
    return version


def png(image):
    return cv2.imencode(".png", image)[1].tobytes()


def steel_png(seed, *defects):
    return png(steel_picture(seed, defects=defects))


def upload(name, data):
    return SimpleUploadedFile(name, data)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def result(label="good", length_px=20, reason="", **changes):
    fields = {"label": label, "confidence": 0.99, "anomaly": 0.5, "image_size": (64, 64), "verdict": "pass", "ms": 5}
    if label != "good":
        fields |= {"verdict": "fail", "anomaly": 2.0, "boxes": [(4, 4, 4 + length_px, 10, 0.9)], "labels": [label]}
    if reason:
        fields |= {"verdict": "review", "reason": reason, "confidence": 0.7}
    return Result(**fields | changes)


def recorded(product, found=None, part=None, image=SMALL, **arrival):
    key = uuid.uuid4().hex
    arrival = Arrival(product, **{"source": Source.API, "key": key, "part": part or key[:8], **arrival})
    return make_record(arrival, Finding(found or result(), versions.live_version(product.slot), png(image), image))[0]


def review(record, label, boxes=(), **choices):
    item = library.open_items(record).get()
    shapes = [Shape(label=label, box=box) for box in boxes]
    submit(item, user_in("quality"), Answer(revision=item.sample.revision, label=label, shapes=shapes, choices=choices))
    record.refresh_from_db()
    return record


def outcome(record):
    record.refresh_from_db()
    return record.verdict, record.route


def story(record):
    return list(record.decisions.values_list("action", "tier"))
