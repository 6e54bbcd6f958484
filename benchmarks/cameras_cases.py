"""The second workshop of ``benchmarks.cameras --beside``. It needs Django set up."""

import json
import time
from datetime import UTC, datetime
from itertools import islice

from benchmarks.cameras_footage import PETS
from benchmarks.history_cases import build
from hitl.people.models import PERSON, slot_of
from hitl.review.models import Labelled
from hitl.review.samples import Capture, store
from hitl.review.shapes import Shape
from inspection.quality.products import create_product
from simulator.hall import demo_plan
from vision.video.decoding import decode, opened

LABELLED_FRAMES, EVERY = 400, 5


def prepare(days: int) -> None:
    """With a history to report on, a product to inspect, and labelled frames to train on."""
    now, source = int(time.time()), str(PETS / "view-1.mp4")
    workshop = build(demo_plan().model_copy(update={"slug": "other"}), days, now)
    create_product(workshop, "Strip", None, shadow=False)
    truth = map(json.loads, (PETS / "truth.jsonl").read_text("utf-8").splitlines())
    with opened(source) as container:
        for frame, line in islice(zip(decode(container, source), truth, strict=True), 0, LABELLED_FRAMES, EVERY):
            shapes = [Shape(label=PERSON, box=person["box"]) for person in line["people"]]
            taken = datetime.fromtimestamp(now - LABELLED_FRAMES + line["frame"], UTC)
            capture = Capture(frame.render(frame.size_wh), "pets", taken, shapes=shapes, labelled=Labelled.IMPORTED)
            store(slot_of(workshop), capture)
