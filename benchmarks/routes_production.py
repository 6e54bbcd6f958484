"""The rows that inspecting, following workstations and learning leave behind."""

import uuid
from datetime import timedelta

from benchmarks.routes_site import Site, picture, repeat
from hitl.people.agreement import REMEMBERED
from hitl.people.models import PERSON, SpotCheck, slot_of
from hitl.review.models import Labelled
from hitl.review.queue import Question, offer
from hitl.review.samples import Capture, store
from hitl.review.shapes import Shape
from hitl.teaching.models import Clip
from hitl.training.models import MonthScore, Run
from inspection.quality import certificates, tallies
from inspection.quality.intake import Destination, inspect_file
from inspection.quality.models import Batch, Decision, Part, Record, Source, Upload
from inspection.quality.products import create_product
from inspection.quality.scans import inspect_tile
from inspection.quality.stations import set_up_station
from inspection.rig.models import Rig, Scan, ScanPlan
from inspection.rig.plans import save_plan
from simulator.benches.films import ASSEMBLY_MODEL, film
from simulator.benches.scripts import ASSEMBLY
from simulator.rig.demo import WHOLE_PLATE
from simulator.steel import steel_picture
from twin.registry.models import Origin, Task
from twin.registry.versions import deploy, live_version, register
from twin.workstations.models import Bench, Cycle, Deviation, Span
from twin.workstations.procedures import Procedure
from vision.inspection.results import GOOD

BAYS_A_RIG = 2
MONTHS = 12


def add_learning(site: Site) -> None:
    slot, size, text, jpeg = slot_of(site.workshop), site.size, site.text, picture()
    shapes = [Shape(label=PERSON, box=(100, 200, 140, 300))]
    item = offer(slot, Capture(jpeg, site.bay(0), shapes=shapes, neighbours=[(1, jpeg)]), Question("doubt", note=text))
    sample = store(slot, Capture(jpeg, reason="hourly", name=text, shapes=shapes, labelled=Labelled.MODEL))
    samples = repeat(sample, size.rows, camera=site.bay, taken=site.ago, held_out=lambda n: n % 2 == 0)
    repeat(item, size.few, sample_id=samples.__getitem__, camera=site.bay)
    version = live_version(slot)
    assert version
    check = SpotCheck(workshop=site.workshop, version=version, people=3, found=3, extra=0)
    repeat(check, min(size.rows, 4 * REMEMBERED * size.bays), camera=site.bay, taken=site.ago)
    version.live, version.origin, version.note, version.scores = False, Origin.TRAINED, text, {"ap50": 0.9}
    version.rival_id, version.rival_scores, version.accepted = version.pk, {"ap50": 0.8}, True
    versions = repeat(version, size.few, number=lambda n: n + 2)
    repeat(
        MonthScore(pictures=100, checked=0, scores=version.scores),
        size.few * MONTHS,
        version_id=lambda n: versions[n // MONTHS],
        month=lambda n: (site.now.replace(day=15) - timedelta(days=30.4 * (n % MONTHS))).date().replace(day=1),
    )
    run = Run(**slot.fields, state="done", due=site.now, started=site.now, ended=site.now, booked_by=text)
    run.losses = [[step, 1 / step] for step in range(1, 200)]
    runs = repeat(run, size.few, version_id=versions.__getitem__)
    site.known |= {"review-items": item.pk, "review": item.pk, "samples": item.sample_id, "neighbours": 0}
    site.known |= {"models/pk": versions[0], "versions": versions[0], "checksum": version.checksum, "task": Task.PEOPLE}
    site.known |= {"training-runs": runs[0], "training": runs[0]}


def add_workstations(site: Site) -> None:
    """Half of the cycles are the first workstation's, whose pages are the ones asked for."""
    size, text, end = site.size, site.text, site.now.timestamp()
    procedure = Procedure.model_validate({"follows": "actions", "steps": [{"action": a} for a in ASSEMBLY.steps]})
    bench = Bench(workshop=site.workshop, rules=procedure.model_dump(mode="json"))
    benches = repeat(bench, size.bays, slug=site.bay, camera=lambda n: f"{site.bay(n)}-side")
    bench = Bench.objects.get(pk=benches[0])
    deploy(version := register(bench.slot(Task.ACTIONS), ASSEMBLY_MODEL, None), None)
    repeat(version, size.bays - 1, subject=lambda n: site.bay(n + 1))

    def of_bench(number: int) -> int:
        return benches[number // 2 % size.bays if number % 2 else 0]

    def at(number: int) -> float:
        return site.ago(number).timestamp()

    times = {"bench_id": of_bench, "start": at, "end": lambda n: at(n) + 20}
    cycles = repeat(Cycle(part=text, outcome="deviated"), size.rows, **times)
    repeat(Span(kind="action", name=ASSEMBLY.steps[0], open=False), size.rows, **times)
    repeat(Span(kind="seen", start=at(size.rows), end=end, open=False), size.bays, bench_id=benches.__getitem__)
    deviation = Deviation(fault="skipped", action=ASSEMBLY.steps[0], place=0)
    repeat(deviation, size.few, bench_id=of_bench, cycle_id=cycles.__getitem__, time=at)
    marks = [{"start": 0, "end": 1, "action": ASSEMBLY.steps[0]}]
    clip = Clip(bench=bench, name=text, state="ready", seconds=1, marks=marks)
    clip.path.parent.mkdir(parents=True, exist_ok=True)
    film(ASSEMBLY.source, clip.path, 1, fps=2)
    site.known |= {"cycles": cycles[0], "+cycles": cycles[0], "clips": repeat(clip, min(size.few, 100))[0]}
    site.known |= {"workstations": site.bay(0), "teach": Task.ACTIONS}


def add_inspections(site: Site) -> None:
    """The first product has the records. Each of the others has a station and a model."""
    workshop, size, text = site.workshop, site.size, site.text

    def label(number: int) -> str:
        return GOOD if number % 8 else text

    stations = []
    for n in range(size.bays):
        product = create_product(workshop, f"{text} {n}", None, slug=site.bay(n), mm_per_px=0.5)
        stations.append(set_up_station(workshop, f"{site.bay(n)}-gate", None, product=product, camera=site.bay(n)))
        live_version(product.slot)
    product = (station := stations[0]).product
    arrival = Destination(product, station, batch=text, part=text).arrival(Source.API, f"{text}.png")
    pending = inspect_file(arrival, picture(".png", (200, 200)))[0]
    batches = repeat(Batch(product=product), size.few, code=lambda n: f"{text}-{n}", folded=str)
    parts = repeat(
        Part(product=product),
        size.rows,
        batch_id=lambda n: batches[n % size.few if n % 2 else 0],
        code=lambda n: f"{text}-{n}",
        folded=str,
        standing=(verdict := lambda n: "pass" if n % 8 else "fail"),
    )
    outcome = {"verdict": verdict, "route": lambda n: "next" if n % 8 else "scrap", "time": site.ago}
    outcome["label"] = label
    record = Record.objects.get(pk=pending.pk)
    record.reason, record.decided_by = "", "edge"
    records = repeat(
        record, size.rows, **outcome, key=str, part_id=parts.__getitem__, truth=lambda n: "" if n % 3 else label(n)
    )
    repeat(Decision(action="inspected", tier="edge", note=text), size.rows, **outcome, record_id=records.__getitem__)
    counted = Record.objects.filter(workshop=workshop, pk__gte=records[0]).only("time", *tallies.COLUMNS)
    tallies.count(counted.prefetch_related("workshop"))
    certificate = certificates.issue(Batch.objects.get(pk=batches[0]), text)
    upload = Upload(product=product, name=text, total=1, done=1, finished=True)
    site.known |= {"records": records[0], "parts": parts[0], "batches": batches[0], "certificates": certificate.pk}
    site.known |= {"inspection-uploads": repeat(upload, size.few, key=lambda n: uuid.uuid4())[0], "kind": "view"}
    site.known |= {"product": product.slug, "inspection-stations": station.slug, "subject": product.slug}


def add_rigs(site: Site) -> None:
    connection = {"host": "127.0.0.1", "port": 9}
    rig = Rig(workshop=site.workshop, name=site.text, connection=connection, x_max=900, y_max=900, max_feed=9000)
    rigs = repeat(rig, -(-site.size.bays // BAYS_A_RIG), station=lambda n: f"{site.bay(n)}-gate")
    plan = save_plan(ScanPlan(rig_id=rigs[0], name=site.text), WHOLE_PLATE, None)
    repeat(plan, len(rigs), rig_id=rigs.__getitem__)
    scan = Scan(plan_name=site.text, geometry=plan.geometry, mode="positions", part=site.text, state="finished")
    scan.total, scan.recorded, scan.record_id = 1, True, int(str(site.known["records"]))
    first = Scan.objects.get(pk=repeat(scan, site.size.few, rig_id=lambda n: rigs[n % len(rigs)])[0])
    tile = inspect_tile(site.workshop.inspection_stations.all()[0], steel_picture(0), (0, 0), 0.5)
    first.stops.create(number=1, tile=tile.model_dump(mode="json"))
    site.known |= {"rigs": rigs[0], "plans": plan.pk, "scans": first.pk, "number": 1}
