"""What ``benchmarks.review`` builds and times. It needs Django set up on an empty database."""

import io
from datetime import timedelta

import cv2
import numpy as np
from django.test import Client
from django.utils import timezone

from benchmarks.alarms_cases import RUNS, Costs, hall
from hitl.review.exporting import export_zip
from hitl.review.importing import import_zip
from hitl.review.models import Labelled, Sample
from hitl.review.queue import MOST_OPEN, Question, offer
from hitl.review.samples import Capture, samples_of
from hitl.review.shapes import Shape, as_json
from twin.accounts.models import User
from twin.registry.models import Slot, Task
from vision.labels.writer import FORMATS
from workshop_twin.command import DatabaseCommand

SIZE_WH = (1088, 704)
CAMERAS = 19
IN_A_SET = 100
PEOPLE = [Shape(label="person", box=(100 * n, 200, 100 * n + 40, 300)) for n in range(6)]


def frame(seed: int) -> bytes:
    patches = np.random.default_rng(seed).integers(0, 255, (44, 68, 3), np.uint8)
    return cv2.imencode(".jpg", cv2.resize(patches, SIZE_WH))[1].tobytes()


def fill_queue(slot: Slot) -> None:
    costs = Costs(list)
    for seed in range(MOST_OPEN):
        capture = Capture(frame(seed), "camera-0", shapes=PEOPLE, labelled=Labelled.MODEL)
        with costs.of("queueing a frame, compared with all that wait"):
            offer(slot, capture, Question("doubt"))
    costs.report(f"Filling the queue with {MOST_OPEN} frames of {SIZE_WH[0]} × {SIZE_WH[1]}")


def transfer(slot: Slot) -> None:
    costs = Costs(list)
    for number, form in enumerate(FORMATS, 2):
        with costs.of(f"{form} export"):
            archive = b"".join(export_zip(slot, samples_of(slot)[:IN_A_SET], form))
        empty = Slot(hall(number), Task.PEOPLE)
        with costs.of(f"{form} import"):
            assert import_zip(empty, io.BytesIO(archive), "set.zip", None).added == IN_A_SET
    costs.report(f"A set of {IN_A_SET} of them")


def pages(slot: Slot, client: Client, count: int) -> None:
    costs, now = Costs(list), timezone.now()
    common = {**slot.fields, "width": 1088, "height": 704, "size_bytes": 130_000, "marks": as_json(PEOPLE)}
    common |= {"labelled": Labelled.MODEL, "reason": "hourly", "class_names": "\nperson\n"}
    rows = (
        Sample(**common, camera=f"camera-{n % CAMERAS}", taken=now - timedelta(hours=n // CAMERAS), digest=f"{n:064}")
        for n in range(samples_of(slot).count(), count)
    )
    Sample.objects.bulk_create(rows, 2000)
    page = f"/workshops/{slot.workshop.slug}/"
    for _ in range(RUNS):
        for path in ("review/", "samples/", "samples/?camera=camera-3&shows=person", f"samples/?last_day={now:%F}"):
            with costs.of(path):
                assert client.get(page + path).status_code == 200
        with costs.of("taking the next item"):
            item = client.post(f"/api/v1{page}review-items/next/").json()["item"]
        answer = {"revision": 0, "shapes": item["sample"]["shapes"]}
        with costs.of("submitting it"):
            url = f"/api/v1{page}review-items/{item['id']}/submit/"
            assert client.post(url, answer, "application/json").status_code == 200
    costs.report(f"With {count} samples")


def measure() -> None:
    DatabaseCommand().prepare()
    client, slot = Client(headers={"Host": "localhost"}), Slot(hall(1), Task.PEOPLE)
    user = User.objects.create(username="safety", role="safety")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    client.get("/healthz")
    fill_queue(slot)
    transfer(slot)
    for count in (8_000, 80_000):
        pages(slot, client, count)
