"""Counts by hour and by day, kept in step with the records so that no chart has to read those."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable

from django.db import connection

from inspection.quality.models import Record, Tally
from inspection.quality.models.records import FACETS

HOUR, DAY = 1, 24
COLUMNS = ("workshop_id", *(f"{facet}_id" if facet == "product" else facet for facet in FACETS))
KEY = ", ".join(f'"{column}"' for column in ("hours", "start", *COLUMNS))
TABLE = Tally._meta.db_table
# The ORM's upsert can only overwrite a count, not add to it.
ADD = (
    f'INSERT INTO {TABLE} ({KEY}, "count") VALUES ({", ".join(["%s"] * (len(COLUMNS) + 3))})'
    f' ON CONFLICT ({KEY}) DO UPDATE SET "count" = {TABLE}."count" + excluded."count"'
)


def start_of(time: dt.datetime, hours: int, zone: dt.tzinfo) -> int:
    hour = time.astimezone(zone).replace(minute=0, second=0, microsecond=0)
    return int((hour.replace(hour=0, fold=0) if hours == DAY else hour).timestamp())


def count(records: Iterable[Record], by: int = 1) -> None:
    changes = Counter(
        (hours, start_of(record.time, hours, record.workshop.tzinfo), *(getattr(record, name) for name in COLUMNS))
        for record in records
        for hours in (HOUR, DAY)
    )
    with connection.cursor() as cursor:
        cursor.executemany(ADD, [(*key, times * by) for key, times in changes.items()])
