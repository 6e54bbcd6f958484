"""The demo's cameras as live sources: ``simulator:CAMERA`` gives boxes, ``simulator:CAMERA/pixels`` pictures."""

import math
import threading
import time
import zlib
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from simulator.benches.films import open_bench
from simulator.benches.scripts import PIXELS, bench_of
from simulator.coats import with_coats
from simulator.hall import CLOSE_UPS, demo_plan
from simulator.renderer import Renderer
from simulator.rig.camera import SOURCE as RIG_SOURCE
from simulator.rig.camera import open_rig_feed
from simulator.scenery import Scenery
from simulator.sensor import Flaws, Sensor
from simulator.steel_feed import SOURCE as STEEL_SOURCE
from simulator.steel_feed import open_steel_feed
from simulator.world import World
from vision.errors import InputError
from vision.video.frames import Frame

SCHEME = "simulator:"
WORKERS = 44
COATS = ((1.0, 9.0),)  # by the entrance, where one camera sees it
LOOP_S = 1800
CROWD_EVERY_S = 240
BATCH_S = 3.0  # frames are worked out this far ahead, which costs little more than one


class Stage:
    """The one world that all the cameras of a process watch. Its time starts when the first of them is opened."""

    def __init__(self) -> None:
        self.world = World(demo_plan(), WORKERS, 0, LOOP_S, CROWD_EVERY_S)
        self.scenery = Scenery(self.world.plan)
        self._started = time.monotonic()

    def now_s(self) -> float:
        return time.monotonic() - self._started


_stage, _building = cache(Stage), threading.Lock()


def demo_source(camera: str) -> str:
    return SCHEME + camera + (PIXELS if camera in CLOSE_UPS else "")


def open_feed(source: str, fps: float, stop: threading.Event) -> Iterator[Frame]:
    """Frames in real time; a reader that falls behind skips to the present."""
    if source.lower() == RIG_SOURCE:
        yield from open_rig_feed(fps, stop)
        return
    if source.lower() == STEEL_SOURCE:
        yield from open_steel_feed(fps, stop)
        return
    if bench_of(source):
        yield from open_bench(source, fps, stop)
        return
    plan, slug = demo_plan(), source.lower().removeprefix(SCHEME).removesuffix(PIXELS)
    models = {camera.slug: camera.model() for camera in plan.cameras}
    if not (model := models.get(slug)):
        raise InputError(
            "The simulator has no camera “%(camera)s”. It has: %(known)s.", camera=slug[:50], known=", ".join(models)
        )
    with _building:
        stage = _stage()
    renderer = Renderer(stage.scenery, model, coats=len(COATS))
    sensor = None if source.lower().endswith(PIXELS) else Sensor(plan, model, len(COATS))
    rng, following = np.random.default_rng(zlib.crc32(slug.encode())), 0
    while not stop.is_set():
        first = max(following, math.ceil(stage.now_s() * fps))
        following = first + math.ceil(BATCH_S * fps)
        times = np.arange(first, following) / fps
        bodies = with_coats(stage.world.during(times), COATS)
        boxes = sensor.detect(bodies, Flaws(), rng) if sensor else None
        for at, moment in enumerate(times.tolist()):
            if stop.wait(max(moment - stage.now_s(), 0)):
                return
            if (age_s := stage.now_s() - moment) < 1 / fps:
                render = partial(renderer.render, bodies[at], time=moment)
                yield Frame(time.time() - age_s, model.image_size, render, boxes[at] if boxes else None)
