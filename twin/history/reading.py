"""Reading history from the coarsest rows that can answer exactly. Times in the results are Unix times."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from django.db.models import QuerySet

from twin.history import rollups
from twin.history.models import Chunk, Day, Hour
from twin.history.periods import Span
from twin.history.recording import DAY_S, HOUR_S, QUARTER_S, Recording
from twin.history.store import read_chunks, readable, unpack
from twin.layout.models import Workshop

BATCH = 900  # SQLite limits the parameters of a query


def hours_touching(workshop: Workshop, period: Span) -> QuerySet[Hour]:
    return Hour.objects.filter(workshop=workshop, start__gt=period.start - HOUR_S, start__lt=period.end)


def stale_hours(workshop: Workshop, period: Span) -> list[int]:
    return list(hours_touching(workshop, period).filter(stale=True).values_list("start", flat=True))


def read_rows(
    model: type[Chunk | Hour | Day], workshop: Workshop, starts: Collection[int], field: str
) -> Iterator[tuple[int, bytes]]:
    ordered = sorted(starts)
    for first in range(0, len(ordered), BATCH):
        rows = model.objects.filter(workshop=workshop, start__in=ordered[first : first + BATCH])
        yield from rows.values_list("start", field)


def read_tally(workshop: Workshop, cuts: Sequence[int]) -> Recording:
    """The tally of the days that these whole minutes cover, with no row that spans one of the minutes."""
    period = Span(cuts[0], cuts[-1])
    stale = set(stale_hours(workshop, period))
    fine = {cut - cut % HOUR_S for cut in cuts if cut % QUARTER_S} - stale
    days = Day.objects.filter(workshop=workshop, start__gt=period.start - DAY_S, start__lt=period.end)
    replaced = np.array([*fine, *stale], np.int64)
    quarters = (replaced[:, None] + np.arange(0, HOUR_S, QUARTER_S)).ravel()
    mixed_days = set((replaced - replaced % DAY_S).tolist())
    coarse = [
        (start, day.without(quarters - start) if start in mixed_days else day)
        for start, day in readable(days.values_list("start", "tally"))
    ]
    fresh = [(0, rollups.tally(read_chunks(workshop, hour, hour + HOUR_S, "states"))) for hour in stale]
    return Recording.join([*coarse, *readable(read_rows(Hour, workshop, fine, "tally")), *fresh])


def read_runs(workshop: Workshop, period: Span, name: str) -> Recording:
    """One zone's runs, in order and cut to the period."""
    stored = unpack(hours_touching(workshop, period).filter(stale=False).values_list("start", "runs"))
    fresh = (read_chunks(workshop, hour, hour + HOUR_S, "states") for hour in stale_hours(workshop, period))
    recording = Recording.join((0, part) for part in [stored, *map(rollups.runs, fresh)])
    rows = recording["runs"]
    wanted = (rows[1] == recording.index(name)) & (rows[0] < period.end) & (rows[0] + rows[2] > period.start)
    rows = rows[:, wanted]
    rows = rows[:, np.argsort(rows[0])]
    ends = np.minimum(rows[0] + rows[2], period.end)
    rows[0] = np.maximum(rows[0], period.start)
    rows[2] = ends - rows[0]
    return Recording(recording.names, {"runs": rows})
