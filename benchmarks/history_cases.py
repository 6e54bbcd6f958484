"""What ``benchmarks.history`` builds and times. It needs Django set up on an empty database."""

import math
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from statistics import median
from zoneinfo import ZoneInfo

import numpy as np
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Sum
from django.test import Client
from scipy.signal import lfilter

from simulator.hall import demo_plan
from simulator.observations import observe
from simulator.world import World
from twin.accounts.models import User
from twin.alarms.models import Alarm
from twin.engine import Engine
from twin.history.bulk import Recorded, record_walks
from twin.history.models import Hour
from twin.history.periods import day_of, moment
from twin.history.recorder import FLUSH_S, Recorder
from twin.history.recording import DAY_S, HOUR_S
from twin.history.store import write_history
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop
from twin.plan.workshop import Plan
from workshop_twin.command import DatabaseCommand

PEOPLE = 60
DISTINCT_HOURS = 5
NOISE_M = 0.08  # of a tracked position
TRACKED_S = 120
ALARMS_AN_HOUR = 4
RUNS = 5


def measure(days: int) -> None:
    DatabaseCommand().prepare()
    plan, now = demo_plan().model_copy(update={"time_zone": "Europe/Berlin"}), int(time.time())
    workshop = build(plan, days, now)
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    size_mb = Path(settings.DATABASES["default"]["NAME"]).stat().st_size / 1e6
    print(f"{days} days of {PEOPLE} people, {workshop.alarms.count()} alarms: {size_mb / days:.1f} MB a day on disk")
    time_requests(workshop, days, now)
    time_recording(plan)


def build(plan: Plan, days: int, now: int) -> Workshop:
    """The hour in progress is left nearly full and not rolled up, which is the slowest case for every reader."""
    last = now - now % HOUR_S - HOUR_S
    starts = range(last - days * DAY_S + HOUR_S, last, HOUR_S)
    workshop, rng = create_workshop(plan, None, since=moment(starts[0])), np.random.default_rng(0)
    hours = [_walked_hour(plan, seed) for seed in range(DISTINCT_HOURS)]
    dealt = [(start, hours[rng.integers(len(hours))]) for start in starts]
    with transaction.atomic():
        write_history(workshop, [(start, hour.recording) for start, hour in dealt])
        write_history(workshop, [(last, hours[0].recording.cut(0, 1)), (last + 1, hours[0].recording.cut(1, HOUR_S))])
        Alarm.objects.bulk_create(_alarm(workshop, start, rng) for start in starts for _ in range(ALARMS_AN_HOUR))
    return workshop


def _walked_hour(plan: Plan, seed: int) -> Recorded:
    xy = World(plan, PEOPLE, seed, HOUR_S, 900).positions(np.arange(float(HOUR_S)))
    drift = lfilter([math.sqrt(0.75)], [1, -0.5], np.random.default_rng(seed).normal(0, NOISE_M, xy.shape), axis=0)
    return record_walks(plan, xy + drift)


def _alarm(workshop: Workshop, hour: int, rng: np.random.Generator) -> Alarm:
    zone, opened = workshop.plan.zones[rng.integers(len(workshop.plan.zones))], moment(hour + rng.uniform(0, HOUR_S))
    closed, acknowledged = (opened + timedelta(seconds=rng.uniform(5, 90)) for _ in range(2))
    times = {"opened": opened, "closed": closed, "acknowledged": acknowledged}
    return Alarm(workshop=workshop, kind="max_people", subject=zone.slug, name=zone.name, peak=5, limit=4, **times)


def time_requests(workshop: Workshop, days: int, now: int) -> None:
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create(username="bench", role="admin"), settings.AUTHENTICATION_BACKENDS[-1])

    def fetch(*urls: str) -> None:
        for url in urls:
            response = client.get(url)
            assert response.status_code == 200, (url, response.status_code)
            response.getvalue()

    page, api = f"/workshops/{workshop.slug}/", f"/api/v1/workshops/{workshop.slug}/"
    zone, shift = workshop.plan.zones[0].slug, workshop.plan.shifts[0].slug
    yesterday = day_of(now - DAY_S, ZoneInfo(workshop.time_zone))
    urls = {name: page + f"{name}/" for name in ("replay", "muster", "storage", "alarms", "reports/shift")}
    urls["day's report on paper"] = f"{page}reports/shift/?day={yesterday}"
    for preset in ("today", "week", "quarter"):
        urls[f"reports page, {preset}"] = f"{page}reports/?period={preset}"
    for length in sorted({1, 7, days}):
        period = f"?start={now - length * DAY_S}&end={now}"
        for part in ("report/", "heat/", "paths/", "report.csv", "report.xlsx"):
            urls[f"{part} {length} d"] = f"{api}history/{part}{period}"
        urls[f"heat/ {length} d, one shift"] = f"{api}history/heat/{period}&shift={shift}"
        urls[f"report.csv {length} d, by day"] = f"{api}history/report.csv{period}&table=days"
    urls["timeline, 7 d"] = f"{api}history/timeline/?start={now - 7 * DAY_S}&end={now}"
    urls["frames at 60×"] = f"{api}history/frames/?start={now - DAY_S}&count=60&step_s=4"
    for name, limit in (("one lower", -1), ("one higher", 1)):
        people = (workshop.plan.zones[0].max_people or 1) + limit
        urls[f"what-if, limit {name}"] = f"{api}history/what-if/{zone}/?max_people={people}"
    print(f"{'median of ' + str(RUNS):34} {'CPU ms':>7} {'wall ms':>8}")
    for name, url in urls.items():
        _report(name, lambda url=url: fetch(url))  # type: ignore[misc]

    def seek() -> None:
        at = now - int(np.random.default_rng().integers(2 * HOUR_S, (days - 1) * DAY_S)) // 60 * 60
        stretch, timeline = f"frames/?start={at - at % 60}&count=60", f"timeline/?start={at - 1800}&end={at + 1800}"
        fetch(f"{api}history/{stretch}", f"{api}history/{timeline}", f"{api}plan/?at={at}")

    _report("seek: frames, timeline and plan", seek)


def _report(name: str, job: Callable[[], None]) -> None:
    job()
    cpu_ms, wall_ms = [], []
    for _ in range(RUNS):
        cpu, wall = time.process_time(), time.perf_counter()
        job()
        cpu_ms.append(1000 * (time.process_time() - cpu))
        wall_ms.append(1000 * (time.perf_counter() - wall))
    print(f"{name:34} {median(cpu_ms):7.0f} {median(wall_ms):8.0f}")


def time_recording(plan: Plan) -> None:
    """The real tracker's output through the live recorder, as a check on the made-up noise above."""
    workshop = create_workshop(plan.model_copy(update={"slug": "tracked"}), None)
    engine, recorder, start = Engine(plan), Recorder(workshop), time.time() // HOUR_S * HOUR_S
    ticks, tick_s, flush_s = 0, 0.0, 0.0
    for arrival, observation in observe(World(plan, PEOPLE, 0, TRACKED_S)):
        while ticks / 5 < arrival:
            tick, before = engine.step(start + ticks / 5), time.process_time()
            recorder.tick(plan, tick)
            between, ticks = time.process_time(), ticks + 1
            if ticks % round(5 * FLUSH_S) == 0:
                recorder.flush()
            tick_s, flush_s = tick_s + between - before, flush_s + time.process_time() - between
        engine.observe(observation.model_copy(update={"time": start + observation.time}), start + arrival)
    recorder.close()
    stored = Hour.objects.filter(workshop=workshop).aggregate(size=Sum("chunk_bytes"))["size"]
    made = Hour.objects.exclude(workshop=workshop).earliest("start").chunk_bytes
    print(f"seconds as stored: tracked {stored * DAY_S / TRACKED_S / 1e6:.1f} MB a day, made up {made * 24 / 1e6:.1f}")
    print(f"recording: {1000 * tick_s / ticks:.2f} ms a tick in the engine, {flush_s / TRACKED_S:.1%} of a core beside")
