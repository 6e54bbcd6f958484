"""A workstation with a close camera, and an edge that is played by hand."""

import uuid

from tests.workshops import hall_document
from twin.plan.files import parse_plan
from twin.registry.models import Task
from twin.registry.versions import deploy, register
from twin.workstations.benches import SetUp, bench_or_404, set_procedure, set_up
from twin.workstations.models import Bench
from twin.workstations.procedures import Procedure
from twin.workstations.reports import take_report
from vision.actions.spec import ActionSpec
from vision.detection.spec import Architecture, DetectorSpec
from vision.edge.workstation_protocol import Report

STEPS = ("take", "screw", "put")
API = "/api/v1/workshops/hall/workstations/bench/"
PAGES = "/workshops/hall/workstations/bench/"


def plan_with_bench(source=None, **changes):
    close = {"slug": "close", "name": "Close", "image_size": [480, 360], "fps": 10, "counts_people": False}
    document = hall_document(workstations=[{"slug": "bench", "name": "Bench 1", "position": [6, 6.5]}], **changes)
    document["cameras"].append(close | {"source": source})
    return parse_plan(document)


def watched_bench(workshop):
    return set_up(bench_or_404(workshop, "bench"), SetUp(camera="close"), None)


def teach(bench, task, classes, folder):
    """Deploys a model folder that holds only its list of classes, which is all that the server reads."""
    (folder := folder / task).mkdir()
    if task == Task.ACTIONS:
        ActionSpec(variant="gru", classes=("idle", *classes), joints=18, dimensions=2, from_video=True).write(folder)
    else:
        DetectorSpec(architecture=Architecture(), classes=classes, anchors_wh=[]).write(folder)
    deploy(version := register(bench.slot(task), folder, None), None)
    return version


def write_procedure(bench, steps=STEPS, **fields):
    steps = [{"action": step} if isinstance(step, str) else step for step in steps]
    return set_procedure(bench, Procedure.model_validate({"steps": steps, **fields}), None)


def event(kind, name, time, **fields):
    return {"id": uuid.uuid4().hex, "kind": kind, "name": name, "time": time, "announced": time, **fields}


class PlayedEdge:
    """Its clock moves only as it reports, which is once a second."""

    def __init__(self, bench, now):
        self.pk, self.now = bench.pk, now

    def report(self, *events, **fields):
        report = Report.model_validate({"time": self.now, "status": "ok", "events": events, **fields})
        take_report(Bench.objects.get(pk=self.pk), report, self.now)

    def wait(self, seconds, **fields):
        for _ in range(seconds):
            self.now += 1
            self.report(**fields)

    def begin(self, name, kind="action"):
        self.report(event(f"{kind}.started", name, self.now))

    def do(self, *names, seconds=2, kind="action"):
        for name in names:
            self.begin(name, kind)
            self.wait(seconds)
            self.report(event(f"{kind}.ended", name, self.now))
