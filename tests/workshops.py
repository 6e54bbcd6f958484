"""A small workshop, and its engine stepped by hand."""

import time
from contextlib import nullcontext

import numpy as np
import pytest

from twin.layout.installation import claim_media
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop, edit_plan
from twin.live.cameras import receive
from twin.live.running import RunningWorkshop
from twin.live.snapshots import keep_snapshot
from twin.observations import Observation
from twin.plan.files import parse_plan

IN_PRESS = [(2.0, 2.0), (4.0, 2.0), (2.0, 4.0), (4.0, 4.0)]
IN_STORE = [(8.0, 2.0), (10.0, 2.0), (8.0, 4.0), (10.0, 4.0)]


def hall_document(**changes):
    """12 × 8 m, all seen by one camera that looks straight down from 8 m."""
    return {
        "format": 1,
        "slug": "hall",
        "name": "Hall",
        "time_zone": "Asia/Shanghai",
        "floor": [[0, 0], [12, 0], [12, 8], [0, 8]],
        "cameras": [
            {
                "slug": "ceiling",
                "name": "Ceiling",
                "image_size": [1280, 960],
                "fps": 5,
                "calibration": {
                    "matrix": [[600, 0, 640], [0, 600, 480], [0, 0, 1]],
                    "rotation": [np.pi, 0, 0],
                    "translation": [-6, 4, 8],
                },
            }
        ],
        "zones": [
            {"slug": "press", "name": "Press", "polygon": [[1, 1], [5, 1], [5, 5], [1, 5]], "max_people": 2},
            {"slug": "store", "name": "Store", "polygon": [[7, 1], [11, 1], [11, 5], [7, 5]], "max_people": 5},
        ],
        **changes,
    }


def observations_of(plan, people, now, status="ok"):
    """What each calibrated camera reports of people who stand at these floor positions."""
    observations = []
    for camera in plan.cameras:
        if model := camera.model():
            boxes = [box for x, y in people if (box := _box(model, camera.image_size, x, y))]
            observations.append(Observation(camera=camera.slug, time=now, boxes=boxes, status=status))
    return observations


def _box(model, size_wh, x, y):
    sides = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    rings = [(0.0, 0.15), (1.4, 0.23), (1.72, 0.08)]  # height and radius of feet, shoulders and crown
    pixels = model.project(np.array([(x + dx * r, y + dy * r, z) for z, r in rings for dx, dy in sides]))
    if (pixels >= 0).all() and (pixels <= size_wh).all():
        return [*pixels.min(0).tolist(), *pixels.max(0).tolist(), 0.85]
    return None


class SteppedEngine:
    """A workshop's live engine with every app's listener, on a clock that only ``run`` moves. Failures are raised."""

    def __init__(self, workshop, now=None):
        self.now = time.time() if now is None else now
        self.running = RunningWorkshop(Workshop.objects.get(pk=workshop.pk), guard=lambda part: nullcontext())

    def run(self, seconds, people=(), status="ok"):
        """Let time pass with people at these positions, or with silent cameras for None. Returns the last tick."""
        self.running.follow(Workshop.objects.get(pk=self.running.workshop.pk))
        plan = self.running.engine.plan
        for _ in range(max(1, round(seconds * 5))):
            self.now += 0.2
            if people is not None:
                receive(plan.slug, observations_of(plan, people, self.now, status), self.now)
            tick = self.running.step(lambda: self.now)
        keep_snapshot(plan.slug, tick.snapshot)
        return tick

    def restart(self):
        """As after a crash: nothing is closed, and all that was in memory is lost."""
        self.__init__(self.running.workshop, self.now)


@pytest.fixture
def plan():
    return parse_plan(hall_document())


@pytest.fixture
def workshop(db, plan):
    workshop = create_workshop(plan, None)
    claim_media()
    return workshop


@pytest.fixture
def live(workshop):
    engine = SteppedEngine(workshop)
    yield engine
    engine.running.close()


def set_source(workshop, camera, source):
    def change(plan):
        cameras = [each.model_copy(update={"source": source}) if each.slug == camera else each for each in plan.cameras]
        return plan.model_copy(update={"cameras": tuple(cameras)})

    edit_plan(workshop, change, None)
