"""A workshop with rows of every kind, at any size: for timing every route, and for the tests that walk them."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

import cv2
import numpy as np
from django.db import connection, connections
from django.db.models import Model

from simulator.hall import IMAGE_SIZE, hung_camera, rectangle
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop
from twin.plan.files import parse_plan

BAY_M = 12
BAYS_IN_A_ROW = 10
SECRET = "Secret4Canary"  # the password of every camera and receiver
NOWHERE = "127.0.0.1:9"  # where they all claim to be; nothing is sent there


@dataclass(frozen=True)
class Size:
    bays: int  # each has two cameras, a zone, a workstation, an inspection station, a product and a PLC link
    hours: int  # of history
    rows: int  # of what comes all day: alarms, records, samples, cycles, deliveries and audit entries
    few: int  # of what people make: users, tokens, versions, runs, review items, clips, batches, locks and the like

    def times(self, factor: int) -> "Size":
        return Size(self.bays * factor, self.hours * factor, self.rows * factor, self.few * factor)


USUAL = Size(bays=10, hours=7 * 24, rows=5000, few=30)


@dataclass
class Site:
    workshop: Workshop
    size: Size
    text: str  # how everything that a user names begins
    known: dict[str, object] = field(default_factory=dict)  # for each kind of thing in an address, one that exists
    now: datetime = field(default_factory=lambda: datetime.fromtimestamp(int(time.time()), UTC))

    def ago(self, number: int) -> datetime:
        """The time of one of ``size.rows`` rows, which are spread over the history."""
        return self.now - timedelta(hours=self.size.hours) * (number + 1) / self.size.rows

    def bay(self, number: int) -> str:
        """The slug of all that stands in one bay."""
        return f"bay-{number % self.size.bays}"


def lay_out(slug: str, size: Size, text: str) -> Site:
    limits = {"max_people": 4, "max_stay_s": 600, "operations": [{"slug": "first", "name": text, "max_people": 6}]}
    parts: dict[str, list[Any]] = {
        key: [] for key in ("cameras", "zones", "lines", "machines", "walls", "workstations")
    }
    for number in range(size.bays):
        y, x = (BAY_M * each for each in divmod(number, BAYS_IN_A_ROW))
        bay, name = f"bay-{number}", f"{text} {number}"
        for camera, at in ((bay, (x + 6, y + 6)), (f"{bay}-side", (x + 1, y + 1))):
            lens = hung_camera(camera, name, at, (x + 6, y + 6), 90).model_dump(mode="json")
            parts["cameras"].append(lens | {"source": f"rtsp://admin:{SECRET}@{NOWHERE}/{camera}?token={SECRET}"})
        named = {"slug": bay, "name": name}
        parts["zones"].append(named | limits | {"polygon": rectangle(x + 2, y + 2, x + 10, y + 10)})
        parts["lines"].append(named | {"start": (x + 1, y), "end": (x + 1, y + BAY_M)})
        parts["machines"].append(named | {"polygon": rectangle(x + 3, y + 10.5, x + 6, y + 11.5), "height_m": 2})
        parts["walls"].append({"start": (x, y), "end": (x + 8, y)})
        parts["workstations"].append(named | {"position": (x + 4, y + 9)})
        parts["workstations"].append(named | {"slug": f"{bay}-gate", "position": (x + 8, y + 9), "kind": "inspection"})
    shifts = [("first", "06:00", "18:00"), ("second", "18:00", "06:00")]
    document = parts | {
        "slug": slug,
        "name": text,
        "time_zone": "Europe/Berlin",
        "floor": rectangle(0, 0, BAY_M * min(size.bays, BAYS_IN_A_ROW), BAY_M * -(-size.bays // BAYS_IN_A_ROW)),
        "crowd_rules": [{"slug": "first", "name": text, "max_people": 6, "radius_m": 2}],
        "shifts": [{"slug": s, "name": text, "start": a, "end": b, "weekdays": range(7)} for s, a, b in shifts],
    }
    since = datetime.now(UTC) - timedelta(hours=size.hours + 1)
    known: dict[str, object] = {"workshop": slug, "zone": "bay-0", "camera": "bay-0", "slug": "first"}
    return Site(create_workshop(parse_plan(document), None, since=since), size, text, known)


def picture(suffix: str = ".jpg", size_wh: tuple[int, int] = IMAGE_SIZE) -> bytes:
    patches = np.random.default_rng(0).integers(0, 255, (22, 34, 3), np.uint8)
    return cv2.imencode(suffix, cv2.resize(patches, size_wh))[1].tobytes()


def repeat(row: Model, count: int, **varying: Callable[[int], object]) -> list[int]:
    """Store copies of a row, with some fields worked out from the copy's number. The ORM is ten times slower."""
    model, database = type(row), connections["default"]
    fields = [each for each in model._meta.concrete_fields if not each.primary_key]
    same = [each for each in fields if each.attname not in varying]
    changing = [each for each in fields if each.attname in varying]
    values = [each.get_db_prep_save(each.pre_save(row, add=True), database) for each in same]
    rows = ([*values, *(f.get_db_prep_save(varying[f.attname](n), database) for f in changing)] for n in range(count))
    columns = ", ".join(connection.ops.quote_name(str(each.column)) for each in same + changing)
    with connection.cursor() as cursor:
        marks = ", ".join(["%s"] * len(fields))
        cursor.executemany(f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks})", list(rows))
    return list(model._base_manager.order_by("-pk").values_list("pk", flat=True)[:count])[::-1]
