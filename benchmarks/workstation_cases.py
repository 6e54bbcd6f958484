"""What ``benchmarks.workstations`` builds and times. It needs Django set up on an empty database."""

import time
import uuid

from django.db import connection, transaction

from benchmarks.alarms_cases import Costs
from simulator.bench_demo import PAST_S, install_benches
from simulator.hall import demo_plan
from twin.layout.plans import create_workshop
from twin.workstations.figures import figures, timeline
from twin.workstations.models import Bench
from twin.workstations.reports import take_report
from vision.edge.workstation_protocol import Event, Report
from workshop_twin.command import DatabaseCommand

CYCLES = 20
WEEK_H = 7 * 24
RUNS = 3


def measure() -> None:
    DatabaseCommand().prepare()
    install_benches(create_workshop(demo_plan(), None))
    bench, now, costs = Bench.objects.get(slug="assembly-station-2"), time.time(), Costs(list)
    _repeat_the_hour(bench, WEEK_H)
    for _ in range(RUNS):
        for hours in (8, WEEK_H):
            with costs.of(f"figures of {hours} hours"):
                figures(bench, now - 3600 * hours, now)
        with costs.of("timeline of a cycle six days old"):
            timeline(bench, now - 6 * 86_400, now - 6 * 86_400 + 20)
    for step in bench.procedure.steps * CYCLES:
        for name, kind in (("a step begins", "started"), ("a heartbeat", ""), ("a step ends", "ended")):
            now += 1
            told = {
                "id": uuid.uuid4().hex,
                "kind": f"action.{kind}",
                "name": step.action,
                "time": now,
                "announced": now,
            }
            report = Report(time=now, status="ok", events=[Event.model_validate(told)] if kind else [])
            bench.refresh_from_db()
            with costs.of(f"report: {name}"):
                take_report(bench, report, now)
    costs.report(f"A workstation with {bench.cycles.count()} cycles and {bench.spans.count()} spans")


@transaction.atomic
def _repeat_the_hour(bench: Bench, hours: int) -> None:
    tables = {"span": "kind, name, confidence, open", "cycle": "part, outcome, steps"}
    with connection.cursor() as cursor:
        for table, same in tables.items():
            cursor.execute(f"SELECT max(id) FROM workstations_{table}")
            [last] = cursor.fetchone()
            for hour in range(1, hours):
                cursor.execute(
                    f'INSERT INTO workstations_{table} (bench_id, start, "end", {same})'
                    f' SELECT bench_id, start - %s, "end" - %s, {same} FROM workstations_{table}'
                    " WHERE bench_id + 0 = %s AND id <= %s",
                    [hour * PAST_S, hour * PAST_S, bench.pk, last],
                )
