"""The steps of ``benchmarks.drift``. No frame that is scored here is in the library."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from django.conf import settings
from django.core.management import call_command
from django.test import Client

from benchmarks.data import DATA
from hitl.people.models import PERSON, slot_of
from hitl.review.models import Labelled
from hitl.review.samples import Capture, set_labels, store
from hitl.review.shapes import shapes_of
from hitl.training.booking import book, open_run
from hitl.training.models import Run
from simulator.hall import rectangle
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.jobs.claims import claim, perform
from twin.jobs.models import Queue
from twin.layout.plans import create_workshop
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from twin.registry import versions
from twin.registry.models import Slot
from twin.registry.store import folder_of
from vision.detection.detector import Detector
from vision.detection.evaluation import average_precision, detect_all
from vision.detection.teacher import Teacher
from vision.detection.variety import most_varied, thumbnail
from vision.images import read_image
from vision.labels.dataset import Sample
from vision.labels.reader import read_labels

FACTORY = DATA / "factory"
EARLIER, CORRECTED = 0.6, 30
MARCH, MAY = (datetime(2026, month, 2, 8, tzinfo=UTC) for month in (3, 5))
APART = timedelta(minutes=1)  # the frames come in order, but with no times
API = "/api/v1/workshops/factory"


def halves(month: str) -> tuple[list[Sample], list[Sample]]:
    samples = sorted(read_labels(FACTORY / month).people().samples, key=lambda sample: sample.path.name)
    return samples[: int(EARLIER * len(samples))], samples[int(EARLIER * len(samples)) :]


def commission(slot: Slot, frames: Sequence[Sample], count: int) -> None:
    teacher, images = Teacher(settings.TWIN_TEACHER), [read_image(frame.path) for frame in frames]
    for number in most_varied([thumbnail(image) for image in images], count):
        sample = store(slot, Capture(frames[number].path.read_bytes(), "floor", MARCH + number * APART))
        shapes = shapes_of(teacher.label(images[number]), [PERSON])
        set_labels(sample, Labelled.MODEL, settings.TWIN_TEACHER, shapes=shapes)


def correct(frames: Sequence[Sample]) -> None:
    """Each is uploaded, and its item answered with the published boxes."""
    client = Client(
        headers={"Authorization": f"Bearer {create_token('reviewer', Role.SAFETY, None)[1]}", "Host": "localhost"}
    )
    for number in np.linspace(0, len(frames) - 1, CORRECTED).round().astype(int).tolist():
        with frames[number].path.open("rb") as picture:
            form = {
                "task": "people",
                "camera": "floor",
                "taken": (MAY + number * APART).isoformat(),
                "picture": picture,
            }
            item = client.post(f"{API}/samples/", form).json()["item"]
        answer = {
            "revision": item["sample"]["revision"],
            "shapes": [{"box": box} for box in frames[number].xyxy.tolist()],
        }
        reply = client.post(f"{API}/review-items/{item['id']}/submit/", answer, "application/json")
        assert reply.status_code == 200, reply.text


def night(slot: Slot, minutes: float) -> Run:
    """The run that the corrections booked, without the wait for the evening."""
    assert open_run(slot), "the corrections booked no run"
    run = book(slot, None, now=True, minutes=minutes)
    while job := claim(Queue.TRAIN, "benchmark"):
        perform(job)
    run.refresh_from_db()
    return run


def measure(model: str, minutes: float, march_frames: int) -> None:
    call_command("migrate", verbosity=0)
    camera = Camera(slug="floor", name="Floor", image_size=(640, 360))
    plan = Plan(slug="factory", name="Factory", floor=rectangle(0, 0, 20, 10), cameras=(camera,))
    slot = slot_of(create_workshop(plan, None))
    (march, later_march), (may, later_may) = halves("march"), halves("may")

    def row(name: str, folder: Path) -> None:
        scores = [
            average_precision(part, detect_all(Detector(folder), part))["ap50"] for part in (later_may, later_march)
        ]
        print(f"| {name} | {scores[0]:.3f} | {scores[1]:.3f} |", flush=True)

    print("| AP50 | May's later 40% | March's later 40% |\n|---|---|---|\n| target | 0.95 | 0.93 |")
    row("the March model", Path(model))
    versions.deploy(versions.register(slot, Path(model), None), None)
    commission(slot, march, march_frames)
    correct(may)
    run = night(slot, minutes)
    if run.version is None:
        raise SystemExit(f"The run {run.state}: {run.error_text}")
    version = run.version
    row(f"after {CORRECTED} corrections and {minutes:g} minutes", folder_of(version))
    print(f"\n{'Deployed' if version.live else 'Not deployed'}. {version.reason_text}")
    print(f"Stopped by: {run.stopped_by}; steps: {version.report.get('steps')}; learned from: {version.data}")
    print(f"Kept apart, candidate: {version.scores}\nKept apart, March model: {version.rival_scores}")
