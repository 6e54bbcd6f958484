"""What ``benchmarks.equipment`` builds and times: the live engine and its services, a pymodbus server, and mbpoll."""

import queue
import subprocess
import threading
import time
from statistics import median

import numpy as np
from django.urls import reverse
from django.utils import timezone

from benchmarks.equipment_plates import measure_plates
from simulator.plc import Plc
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop
from twin.live.cameras import receive
from twin.live.runner import Runner
from twin.observations import Observation
from twin.outbox.models import Kind, Receiver
from twin.plan.files import parse_plan
from twin.walktests.basis import current_setup
from workshop_twin.command import DatabaseCommand

BREACHES = 10
RESTARTS = 3
POLL_MS = 11  # the least that mbpoll takes
WAIT_S = 60
LENS = {"matrix": [[600, 0, 640], [0, 600, 480], [0, 0, 1]], "rotation": [np.pi, 0, 0], "translation": [-6, 4, 8]}
ZONE = {"slug": "press", "name": "Press", "polygon": [[1, 1], [5, 1], [5, 5], [1, 5]], "max_people": 2}
PLAN = {
    "format": 1,
    "slug": "hall",
    "name": "Hall",
    "floor": [[0, 0], [12, 0], [12, 8], [0, 8]],
    "cameras": [{"slug": "ceiling", "name": "Ceiling", "image_size": [1280, 960], "calibration": LENS}],
    "zones": [ZONE | {"hold_s": 0.4, "release_s": 0.4}],
}
SIGNALS = [
    {"signal": "heartbeat", "area": "holding", "address": 0, "format": "uint16"},
    {"signal": "zone_safe", "subject": "press", "area": "coil", "address": 0, "format": "bit"},
]


class Watcher(threading.Thread):
    """When mbpoll, which keeps polling the coil, printed each change."""

    def __init__(self, plc: Plc) -> None:
        super().__init__(daemon=True)
        line = f"stdbuf -oL mbpoll -t 0 -r 1 -l {POLL_MS} -p {plc.port} {plc.host}".split()
        self.process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self._changes: queue.SimpleQueue[tuple[int, float]] = queue.SimpleQueue()
        self.start()

    def run(self) -> None:
        last = None
        for line in self.process.stdout or ():
            if line.startswith("[1]:") and (value := int(line.split()[1])) != last:
                last = value
                self._changes.put((value, time.time()))

    def sees(self, wanted: int) -> float:
        while (change := self._changes.get(timeout=WAIT_S))[0] != wanted:
            pass
        return change[1]

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()


class Camera(threading.Thread):
    """It sees two people in the zone, and a third while it is told to."""

    def __init__(self, workshop: Workshop) -> None:
        super().__init__(daemon=True)
        self.people, model = 2, workshop.plan.cameras[0].model()
        assert model
        body = np.array([(x, y, z) for x in (-0.2, 0.2) for y in (-0.2, 0.2) for z in (0, 1.6)])
        pixels = [model.project(body + np.array([x, y, 0])) for x, y in [(2, 2), (4, 2), (4.6, 4)]]
        self._boxes = [(*each.min(0), *each.max(0), 0.85) for each in pixels]
        outside = model.project(body + np.array([5.4, 4, 0]))
        self._outside = (*outside.min(0), *outside.max(0), 0.85)
        self.start()

    def run(self) -> None:
        while True:
            boxes = self._boxes if self.people == 3 else [*self._boxes[:2], self._outside]
            seen = Observation.model_validate({"camera": "ceiling", "time": time.time(), "boxes": boxes})
            receive("hall", [seen], time.time())
            time.sleep(0.2)


def measure() -> None:
    DatabaseCommand().prepare()
    reverse("health")  # loads the pages, as a server has long before its first alarm
    workshop = create_workshop(parse_plan(PLAN), None)
    workshop.walk_tests.create(zone="press", basis=current_setup(workshop).basis("press"), signed=timezone.now())
    runner, camera = Runner(lambda *_: None), Camera(workshop)
    with Plc() as plc:
        settings = {"host": plc.host, "port": plc.port, "answer_s": 5, "signals": SIGNALS}
        Receiver.objects.create(name="PLC", kind=Kind.MODBUS, workshop=workshop, topics=[], settings=settings)
        runner.start()
        try:
            _report("From the alarm's opening time until mbpoll reads not safe", _drops(workshop, plc, camera))
            _report("From a PLC's restart until mbpoll reads safe again", [_restart(plc) for _ in range(RESTARTS)])
        finally:
            runner.stop()
    measure_plates()


def _drops(workshop: Workshop, plc: Plc, camera: Camera) -> list[float]:
    watcher, delays = Watcher(plc), []
    try:
        for _ in range(BREACHES):
            watcher.sees(1)
            camera.people, asked = 3, timezone.now()
            dropped, alarms = watcher.sees(0), workshop.alarms.filter(kind="max_people", opened__gt=asked)
            while not (alarm := alarms.first()) and time.time() < dropped + WAIT_S:
                time.sleep(0.05)
            assert alarm, "the signal dropped without an alarm"
            camera.people = 2
            delays.append(dropped - alarm.opened.timestamp())
    finally:
        watcher.close()
    return delays


def _restart(plc: Plc) -> float:
    plc.stop()
    time.sleep(1)
    plc.start()
    started, watcher = time.time(), Watcher(plc)
    try:
        return watcher.sees(1) - started
    finally:
        watcher.close()


def _report(what: str, delays_s: list[float]) -> None:
    print(f"{what}: median {median(delays_s) * 1000:.0f} ms, worst {max(delays_s) * 1000:.0f} ms of {len(delays_s)}")
