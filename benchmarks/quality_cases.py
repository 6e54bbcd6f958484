"""What ``benchmarks.quality`` builds and times. It needs Django set up on an empty SQLite database."""

import time
from collections.abc import Mapping
from datetime import timedelta
from statistics import median

from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Count, Model
from django.db.models.functions import TruncDate
from django.test import Client
from django.utils import timezone

from inspection.quality.models import Batch, Decision, Part, Record, Tally
from inspection.quality.products import create_product
from inspection.quality.stations import set_up_station
from inspection.quality.tallies import COLUMNS
from inspection.quality.watching import watch_control
from simulator.hall import demo_plan
from twin.accounts.models import User
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop
from twin.registry.versions import live_version
from workshop_twin.command import DatabaseCommand

YEAR_S = 365 * 86_400
BATCH = 500
RUNS = 3
LABEL = """CASE WHEN dice >= 120 THEN 'good' WHEN dice % 6 = 0 THEN 'crazing' WHEN dice % 6 = 1 THEN 'inclusion'
    WHEN dice % 6 = 2 THEN 'patches' WHEN dice % 6 = 3 THEN 'pitted_surface' WHEN dice % 6 = 4 THEN 'scratches'
    ELSE 'rolled-in_scale' END"""


def prepared() -> Workshop:
    DatabaseCommand().prepare()
    workshop = create_workshop(demo_plan().model_copy(update={"slug": "demo", "time_zone": "UTC"}), None)
    create_product(workshop, "In shadow", None)
    product = create_product(workshop, "Deciding", None, shadow=False, mm_per_px=0.5)
    set_up_station(workshop, "surface-inspection", None, product=product)
    return workshop


def host(address: str, port: int) -> None:
    """Prints a token, and then a line when it listens."""
    prepared()
    print(create_token("bench", Role.QUALITY, None)[1], flush=True)
    call_command("web", host=address, port=port)


def insert(model: type[Model], count: int, values: Mapping[str, object]) -> None:
    """Rows made by SQL from their number, ``n``: through the ORM a million would take minutes."""
    fields = [field for field in model._meta.concrete_fields if field.column in values or not field.null]
    defaults = {"JSONField": "'[]'", "CharField": "''", "SlugField": "''"}
    chosen = [str(values.get(str(field.column), defaults.get(field.get_internal_type(), 0))) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE numbers(n, dice) AS (SELECT 1, 0 UNION ALL SELECT n + 1, abs(random()) % 1000"
            f" FROM numbers WHERE n < {count}) INSERT INTO {model._meta.db_table}"
            f" ({', '.join(connection.ops.quote_name(str(field.column)) for field in fields)})"
            f" SELECT {', '.join(chosen)} FROM numbers"
        )


@transaction.atomic
def build(workshop: Workshop, count: int) -> None:
    """A year round the clock: two products, three stations, one part in eight defective and one in 20 checked."""
    first, second = (live_version(product.slot) for product in workshop.products.order_by("pk"))
    assert first and second
    moment = f"{int(time.time()) - YEAR_S} + n * {YEAR_S} / {count}"
    when, product = f"datetime({moment}, 'unixepoch')", "1 + n / 500 % 2"
    verdict, code = "iif(dice < 120, 'fail', 'pass')", "printf('sn-%08d', n)"
    version = f"iif({product} = 1, {first.pk}, {second.pk})"
    batch = {"code": "'c' || n", "folded": "'c' || n", "product_id": "2 - n % 2", "created": "datetime()"}
    insert(Batch, count // BATCH + 1, {"id": "n", **batch})
    part = {"code": code, "folded": code, "product_id": product, "batch_id": f"1 + n / {BATCH}", "standing": verdict}
    insert(Part, count, {"id": "n", **part})
    outcome = {
        "id": "n",
        "time": when,
        "verdict": verdict,
        "route": "iif(dice < 120, 'rework', 'next')",
        "label": LABEL,
    }
    insert(Decision, count, {**outcome, "record_id": "n", "action": "'inspected'", "tier": "'edge'"})
    record = {
        "workshop_id": workshop.pk,
        "product_id": product,
        "part_id": "n",
        "station": "'station-' || (n % 3)",
        "shift": f"'shift-' || (({moment}) / 28800 % 3)",
        "decided_by": "iif(n % 20, 'edge', 'person')",
        "truth": f"iif(n % 20, '', {LABEL})",
        "key": "printf('api:%032d', n)",
        "words": f"char(10) || {code} || char(10, 9) || 'c' || (1 + n / {BATCH}) || char(9) || {code} || '.jpg'",
        "source": "'api'",
        "picture": "printf('1/2027-01/01/00/%032d.jpg', n)",
        "digest": "printf('%064d', n)",
        "width": 200,
        "height": 200,
        "boxes": "iif(dice < 120, '[[10, 20, 60, 90, 0.9]]', '[]')",
        "labels": f"iif(dice < 120, json_array({LABEL}), '[]')",
        "version_id": version,
        "passed_by_id": f"iif(dice >= 120 AND n % 20, {version}, NULL)",
        "model_label": LABEL,
        "model_verdict": verdict,
        "confidence": 0.99,
        "anomaly": "iif(dice < 120, 1.5, dice / 1000.0)",
    }
    insert(Record, count, outcome | record)
    columns, tallies = ", ".join(COLUMNS), Tally._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {tallies} (hours, start, {columns}, \"count\") SELECT 1, strftime('%s', time) / 3600 * 3600"
            f" AS hour, {columns}, count(*) FROM {Record._meta.db_table} GROUP BY hour, {columns}"
        )
        cursor.execute(
            f'INSERT INTO {tallies} (hours, start, {columns}, "count") SELECT 24, start / 86400 * 86400 AS day,'
            f' {columns}, sum("count") FROM {tallies} GROUP BY day, {columns}'
        )


def pages(count: int) -> None:
    workshop = prepared()
    connection.connection.execute("PRAGMA journal_mode=OFF").fetchall()
    connection.connection.execute("PRAGMA cache_size=-500000")
    build(workshop, count)
    connection.close()  # the next one has the product's own settings
    client = Client(headers={"Host": "localhost"})
    client.force_login(
        User.objects.create(username="qc", role=Role.QUALITY), "django.contrib.auth.backends.ModelBackend"
    )
    year = f"first_day={timezone.localdate() - timedelta(days=365)}"
    version = Record.objects.exclude(passed_by=None).values_list("passed_by", flat=True)[0]
    cases = {
        "live board": "",
        "history": "history/",
        "history, a page half a year back": f"history/?before={count // 2}",
        "history, five filters": "history/?product=deciding&station=station-1&verdict=fail&label=crazing"
        "&decided_by=person",
        "history, filters that nothing meets": "history/?verdict=pass&label=crazing",
        "history, search for the oldest part": "history/?search=00000002",
        "history, search that finds nothing": "history/?search=nothing&verdict=pass",
        "history, one batch": "history/?batch=c7",
        "parts that a model passed": f"history/?passed_by={version}",
        "charts, a week": "charts/",
        "charts, a year": f"charts/?{year}",
        "charts, a year of one product and shift": f"charts/?{year}&product=deciding&shift=shift-1",
        "a record": f"records/{count // 2}/",
        "batches": "batches/",
        "a batch": "batches/7/",
        "a product, with its escape rate and curve": "products/deciding/",
        "a model, with its confusion matrix": f"../models/versions/{version}/",
    }
    print(f"\n{count:,} records\n\n| page | CPU ms | ms |\n|---|---|---|")
    for name, path in cases.items():
        url, runs = f"/workshops/demo/quality/{path}".replace("quality/../", ""), []
        for _ in range(RUNS):
            began = time.process_time(), time.perf_counter()
            assert client.get(url).status_code == 200, url
            runs.append((time.process_time() - began[0], time.perf_counter() - began[1]))
        print(f"| {name} | " + " | ".join(f"{median(each) * 1e3:.0f}" for each in zip(*runs, strict=True)) + " |")
    began_s = time.process_time()
    watch_control(workshop)
    print(f"\nChecking six p-charts for the alarm: {(time.process_time() - began_s) * 1e3:.0f} ms of CPU")
    began_s = time.process_time()
    list(Record.objects.values_list(TruncDate("time"), "verdict").annotate(Count("id")))
    print(f"A year's yield straight from the records, for comparison: {time.process_time() - began_s:.1f} s of CPU")
