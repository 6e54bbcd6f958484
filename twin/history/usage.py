"""How much history there is."""

import time

from django.db.models import Max, Min, Sum
from typing_extensions import TypedDict

from twin.history.models import Day, Hour
from twin.history.recording import DAY_S
from twin.history.retention import GB, database_free_bytes, history_bytes, retention
from twin.history.space import free_bytes
from twin.layout.models import Workshop


class Usage(TypedDict):
    workshop_bytes: int
    daily_bytes: int | None  # on the fullest of the last seven days
    replays_from: int | None
    figures_from: int | None
    server_bytes: int  # of every workshop's history
    free_bytes: int  # a PostgreSQL server's own disk is not counted
    short_of_space: bool


def usage(workshop: Workshop) -> Usage:
    days, hours = Day.objects.filter(workshop=workshop), Hour.objects.filter(workshop=workshop)
    settings, free, total = retention(), database_free_bytes(), history_bytes()
    return Usage(
        workshop_bytes=days.aggregate(size=Sum("size_bytes"))["size"] or 0,
        daily_bytes=days.filter(start__gte=time.time() - 8 * DAY_S).aggregate(size=Max("size_bytes"))["size"],
        replays_from=hours.filter(chunk_bytes__gt=0).order_by("start").values_list("start", flat=True).first(),
        figures_from=hours.aggregate(first=Min("start"))["first"],
        server_bytes=total,
        free_bytes=free_bytes(),
        short_of_space=total > settings.max_history_gb * GB or (free is not None and free < settings.min_free_gb * GB),
    )
