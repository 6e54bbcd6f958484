"""A simulated floor with a coat on it, filmed for the live engine: boxes in every frame, and a picture now and then."""

import time
from contextlib import nullcontext
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hitl.people import reels, steward
from simulator.bodies import Activity, Bodies
from simulator.coats import with_coats
from simulator.renderer import Renderer
from simulator.scenery import Scenery
from simulator.sensor import Flaws, Sensor
from tests.scenes import floor
from twin.layout.models import Workshop
from twin.live.cameras import Picture, keep_picture, receive, wanted_cameras
from twin.live.running import RunningWorkshop
from twin.observations import Observation
from vision.boxes import iou

COAT = (6.0, 4.0)
PICTURE_WH = (544, 352)
USUAL = Flaws(missed=0.05, noise=0.015, false_boxes=0)


@cache
def _optics(camera, coats):
    plan, model = floor(camera), camera.model()
    return Sensor(plan, model, coats), Renderer(Scenery(plan), model, coats=coats)


def walk(start, end, began, pace_m_s=1.2):
    """A place for each time: from ``start`` at ``began``, to stay at ``end``."""
    length_m = np.hypot(*np.subtract(end, start))
    return lambda now: np.add(start, np.subtract(end, start) * np.clip((now - began) * pace_m_s / length_m, 0, 1))


class Shot:
    """One camera's view of one moment. Like a detector, it gives one box where two would nearly coincide."""

    def __init__(self, plan, slug, people, coats, now, activity=Activity.STAND, since=0.0):
        sensor, self._renderer = _optics(plan.camera(slug), len(coats))
        self._bodies = with_coats(Bodies.placed(people, activity), coats)
        self._age_s = round(now - since, 2)  # the flaws depend on this alone, whenever the test is run
        boxes = np.reshape(sensor.boxes(self._bodies, USUAL, round(self._age_s * 10)), (-1, 5))
        self.boxes = boxes[~np.triu(iou(boxes, boxes) > 0.5, 1).any(axis=0)].tolist()
        self.slug, self.now = slug, now

    def observation(self, status="ok"):
        return Observation(camera=self.slug, time=self.now, boxes=self.boxes, status=status)

    def picture(self, status="ok", light=1.0):
        image = cv2.convertScaleAbs(self._renderer.render(self._bodies, PICTURE_WH, self._age_s), alpha=light)
        boxes = (np.reshape(self.boxes, (-1, 5)) * (0.5, 0.5, 0.5, 0.5, 1)).tolist()
        return Picture(cv2.imencode(".jpg", image)[1].tobytes(), PICTURE_WH, boxes, self.now, status)


class Film:
    """The engine, its listeners and their background work, on a clock that only ``run`` moves."""

    def __init__(self, workshop):
        self.workshop, self.now, self.coats, self.fps = workshop, float(int(time.time())), [COAT], 5
        self.began, self._pictured = self.now, {}
        self.restart()

    def restart(self):
        self.running = RunningWorkshop(Workshop.objects.get(pk=self.workshop.pk), guard=lambda part: nullcontext())

    def run(self, seconds, people=(), activity=Activity.STAND, *, status="ok", pictures=True, light=1.0, edit=None):
        """The ticks. Each of ``people`` is a place, or a function of the time; ``edit`` may change each shot."""
        self.running.follow(Workshop.objects.get(pk=self.workshop.pk))
        plan, ticks = self.running.engine.plan, []
        for _ in range(round(seconds * self.fps)):
            self.now += 1 / self.fps
            places = [each(self.now) if callable(each) else each for each in people]
            for camera in plan.cameras:
                shot = Shot(plan, camera.slug, places, self.coats, self.now, activity, self.began)
                if edit:
                    edit(shot)
                receive(plan.slug, [shot.observation(status)], self.now)
                every_s = 0.9 if wanted_cameras(plan.slug, [camera.slug]) else 1.95
                if pictures and self.now - self._pictured.get(camera.slug, 0) >= every_s:
                    self._pictured[camera.slug] = self.now
                    keep_picture(plan.slug, camera.slug, shot.picture(status, light))
            ticks.append(self.running.step(lambda: self.now))
            steward.clerk.jobs[self.workshop.pk]()
        return ticks


@pytest.fixture
def film(workshop, monkeypatch):
    made = Film(workshop)
    monkeypatch.setattr(reels, "time", SimpleNamespace(time=lambda: made.now))
    monkeypatch.setattr(steward, "contained", lambda part: nullcontext())
    yield made
    made.running.close()
