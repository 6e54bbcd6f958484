"""What ``benchmarks.alarms`` builds and times. It needs Django set up on an empty database."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from statistics import median

import numpy as np
from django.test import Client
from django.utils import timezone

from twin.accounts.models import User
from twin.alarms.clerk import clerk
from twin.alarms.desk import Desk
from twin.alarms.models import Alarm
from twin.engine import Engine
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop
from twin.operations.live import limits_in_force
from twin.plan.files import parse_plan
from twin.rules.judge import Rules
from workshop_twin.command import DatabaseCommand

ZONE_M = 12
TICKS = 150
RUNS = 5


class Costs(defaultdict[str, list[float]]):
    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self[name].append((time.process_time() - start) * 1000)

    def report(self, title: str) -> None:
        print(title)
        for name, costs in self.items():
            print(f"  {name}: median {median(costs):.2f} ms, worst {max(costs):.1f} ms")


def hall(zones: int) -> Workshop:
    """A row of zones, each with every limit, an operation and a line."""

    def box(left: int, right: int) -> list[list[int]]:
        return [[left, 0], [right, 0], [right, ZONE_M], [left, ZONE_M]]

    limits = {"max_people": 8, "max_stay_s": 600, "no_lone_working": True, "operations": [{"slug": "o", "name": "O"}]}
    places = [({"slug": f"p{n}", "name": f"Place {n}"}, n * ZONE_M) for n in range(zones)]
    document = {
        "slug": f"hall-{zones}",
        "name": "Hall",
        "floor": box(0, zones * ZONE_M),
        "zones": [{**named, "polygon": box(x, x + ZONE_M), **limits} for named, x in places],
        "lines": [{**named, "start": [x, 0], "end": [x, ZONE_M]} for named, x in places],
        "crowd_rules": [{"slug": "crowd", "name": "Crowd", "max_people": 4, "radius_m": 2}],
        "shifts": [{"slug": "day", "name": "Day", "start": "06:00", "end": "06:00"}],
    }
    return create_workshop(parse_plan(document), None)


def ticks(workshop: Workshop, people: int) -> None:
    plan, rng, costs = workshop.plan, np.random.default_rng(0), Costs(list)
    engine, rules, desk = Engine(plan), Rules(plan), Desk(workshop)
    xy, seen = rng.uniform(0, plan.floor[2], (people, 2)), {zone.slug: 1.0 for zone in plan.zones}
    for now in time.time() + np.arange(TICKS) / 5:
        xy += rng.normal(0, 0.2, xy.shape)
        tick = engine.step(float(now))
        with costs.of("limits in force"):
            limits = limits_in_force(workshop, plan, tick.time)
        with costs.of("rules"):
            tick.judgement.conditions.extend(rules.judge(tick.time, np.arange(people), xy, seen, limits).conditions)
        with costs.of("following alarms"):
            desk.tick(plan, tick)
        with costs.of("storing them, in another thread"):
            desk.write()
    desk.close()
    costs.report(f"A tick with {people} people and {len(plan.zones)} zones ({workshop.alarms.count()} alarms in 30 s)")


def pages(workshop: Workshop, client: Client, alarms: int) -> None:
    costs, times = Costs(list), (timezone.now() - timedelta(minutes=15 * n) for n in range(alarms))
    Alarm.objects.bulk_create(
        Alarm(workshop=workshop, kind="max_people", subject="p0", name="Place 0", peak=9, limit=8, opened=at, closed=at)
        for at in times
    )
    page = f"/workshops/{workshop.slug}/"
    for path in ("alarms/", "alarms/?state=open", "alarms/?search=absent", "limits/", "limits/zones/p0/", "shifts/"):
        for _ in range(RUNS):
            with costs.of(path):
                assert client.get(page + path).status_code == 200
    with costs.of("CSV of all"):
        client.get(f"/api/v1{page}alarms/export/").getvalue()
    costs.report(f"Pages with {alarms} alarms and {len(workshop.plan.zones)} zones")


def measure() -> None:
    DatabaseCommand().prepare()
    clerk.on_duty = True
    client = Client(headers={"Host": "localhost"})
    client.force_login(
        User.objects.create(username="safety", role="safety"), "django.contrib.auth.backends.ModelBackend"
    )
    client.get("/healthz")
    for scale in (1, 10):
        workshop = hall(10 * scale)
        ticks(workshop, 60 * scale)
        pages(workshop, client, 5000 * scale)
