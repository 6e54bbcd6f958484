"""Where people spent their time."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from typing_extensions import TypedDict

from twin.history import rollups
from twin.history.models import Chunk, Day, Hour
from twin.history.periods import Span, overlap_s, within
from twin.history.reading import hours_touching, read_rows
from twin.history.recording import DAY_S, HOUR_S, MINUTE_S, Recording
from twin.history.store import unpack
from twin.layout.models import Workshop
from vision.arrays import Floats, Ints

MOST_MINUTES = 180  # of part-hours read from positions; with more, each such hour's heat is taken in proportion
PIECES_AT_ONCE = 16
MOST_SIDE = 300  # cells; a larger floor gets larger cells


class HeatMap(TypedDict):
    origin: list[float]  # the corner of lowest x and y
    cell_m: float
    columns: int
    rows: int
    values: list[int]  # person-seconds, row by row from the lowest y
    estimated: bool  # some hours lay partly outside the period and were taken in proportion


def heat_map(workshop: Workshop, spans: Sequence[Span]) -> HeatMap:
    days, hours, minutes = _sources(workshop, spans)
    parts = [(1.0, part) for part in _summed(read_rows(Day, workshop, days, "heat"))]
    parts += [(1.0, part) for part in _summed(read_rows(Chunk, workshop, minutes, "positions"))]
    for share in set(hours.values()):
        alike = [start for start in hours if hours[start] == share]
        parts += [(share, part) for part in _summed(read_rows(Hour, workshop, alike, "heat"))]
    parts.append((1.0, Recording()))
    cells = np.concatenate([part["heat"][1:3] for _, part in parts], axis=1)
    person_s = np.concatenate([share * part["heat"][3] for share, part in parts])
    return _grid(cells, person_s, estimated=any(share < 1 for share in hours.values()))


def _summed(rows: Iterator[tuple[int, bytes]]) -> Iterator[Recording]:
    """A few pieces at a time, so that a year of shifts never lies in memory at once."""
    while some := list(islice(rows, PIECES_AT_ONCE)):
        yield rollups.heat(unpack(some))


def _sources(workshop: Workshop, spans: Sequence[Span]) -> tuple[set[int], dict[int, float], list[int]]:
    """The days, hours (with the share wanted of each) and minutes that make up the spans."""
    if not spans:
        return set(), {}, []
    stored = list(
        hours_touching(workshop, Span(spans[0].start, spans[-1].end)).values_list("start", "stale", "chunk_bytes")
    )
    rolled = {start - start % DAY_S for start, _, _ in stored} - {s - s % DAY_S for s, stale, _ in stored if stale}
    days = {day for day in rolled if overlap_s(spans, Span(day, day + DAY_S)) == DAY_S}
    hours: dict[int, float] = {}
    minutes: list[int] = []
    partial: dict[int, list[int]] = {}
    for start, stale, chunk_bytes in stored:
        if start - start % DAY_S in days or not (wanted := within(spans, Span(start, start + HOUR_S))):
            continue
        its_minutes = [minute for span in wanted for minute in range(*span, MINUTE_S)]
        if stale:
            minutes += its_minutes
            continue
        hours[start] = len(its_minutes) * MINUTE_S / HOUR_S
        if hours[start] < 1 and chunk_bytes:
            partial[start] = its_minutes
    if sum(map(len, partial.values())) <= MOST_MINUTES:
        minutes += [minute for some in partial.values() for minute in some]
        hours = {start: share for start, share in hours.items() if start not in partial}
    return days, hours, minutes


def _grid(cells: Ints, person_s: Floats, *, estimated: bool) -> HeatMap:
    if not len(person_s):
        return HeatMap(origin=[0, 0], cell_m=rollups.CELL_M, columns=0, rows=0, values=[], estimated=estimated)
    lowest = cells.min(axis=1, keepdims=True)
    merged = math.ceil((np.ptp(cells, axis=1).max() + 1) / MOST_SIDE)
    x, y = (cells - lowest) // merged
    columns, rows = int(x.max()) + 1, int(y.max()) + 1
    return HeatMap(
        origin=(lowest[:, 0] * rollups.CELL_M).tolist(),
        cell_m=merged * rollups.CELL_M,
        columns=columns,
        rows=rows,
        values=np.bincount(y * columns + x, person_s, columns * rows).round().astype(int).tolist(),
        estimated=estimated,
    )
