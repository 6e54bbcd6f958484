"""The demo's assembly bench and sewing bench: their cameras, models and procedures, with an hour behind them."""

import time

from simulator.benches.films import ASSEMBLY_MODEL, SEWING_MODEL
from simulator.benches.scripts import ASSEMBLY, SEWING, Script
from simulator.benches.worker import SIZE_WH
from twin.cameras.edits import add_camera
from twin.layout.models import Workshop
from twin.registry.models import Origin, Task
from twin.registry.versions import deploy, register
from twin.workstations.benches import SetUp, bench_or_404, set_procedure, set_up
from twin.workstations.checker import Checker
from twin.workstations.deviations import deviation_of
from twin.workstations.ledger import conclude, numbered_part
from twin.workstations.models import Bench, Cycle, Deviation, Span
from twin.workstations.procedures import Procedure, Step
from twin.workstations.work import Begun, Deviated, Ended

ACTOR = "simulator"
FPS = 8
PAST_S = 3600
LONGEST_STEP_S = 8
BENCHES = (
    ("assembly-station-2", "Assembly close-up", ASSEMBLY, Task.ACTIONS, ASSEMBLY_MODEL, "A-"),
    ("sewing-station", "Sewing close-up", SEWING, Task.GESTURES, SEWING_MODEL, ""),
)


def install_benches(workshop: Workshop) -> None:
    for station, name, simulated, task, model, prefix in BENCHES:
        fields = {"name": name, "source": simulated.source, "fps": FPS, "image_size": SIZE_WH, "counts_people": False}
        camera = add_camera(workshop, fields, None, ACTOR)
        bench = set_up(bench_or_404(workshop, station), SetUp(camera=camera, part_prefix=prefix), ACTOR)
        deploy(register(bench.slot(task), model, ACTOR, origin=Origin.IMPORTED), ACTOR)
        steps = [Step(action=action, most_s=LONGEST_STEP_S) for action in simulated.steps]
        procedure = {"follows": task.value, "steps": steps, "forbidden": simulated.forbidden}
        bench = set_procedure(bench, Procedure.model_validate(procedure), ACTOR)
        _write_past(bench, Script.parse(simulated.source), time.time())


def _write_past(bench: Bench, script: Script, now: float) -> None:
    """The script's own truth, put through the checker."""
    since, procedure = now - PAST_S, bench.procedure
    checker, kind = Checker(procedure), procedure.follows.removesuffix("s")
    spans = [Span(bench=bench, kind=Span.Kind.SEEN, start=since, end=now, open=False)]
    for done in script.truth(since, now):
        start, end = since + done.start, since + done.end
        spans.append(Span(bench=bench, kind=kind, name=done.action, start=start, end=end, open=False))
        checker.begin(done.action, start)
        checker.end(done.action, end)
    checker.stop()
    cycles: list[Cycle] = []
    deviations: list[Deviation] = []
    cycle: Cycle | None = None
    for finding in checker.take_findings():
        match finding:
            case Begun(start):
                cycles.append(cycle := Cycle(bench=bench, start=start))
            case Deviated():
                deviations.append(deviation_of(bench, cycle, finding))
            case Ended(work) if cycle:
                conclude(cycle, procedure, work, deviated=bool(deviations) and deviations[-1].cycle is cycle)
                cycle = None
    Span.objects.bulk_create(spans)
    Cycle.objects.bulk_create(cycles)
    Deviation.objects.bulk_create(deviations)
    for each in cycles:
        each.part = numbered_part(bench, each)
    Cycle.objects.bulk_update(cycles, ["part"])
