"""Seconds summed into longer spans: a tally for each zone and line, and heat for each cell of the floor."""

import numpy as np

from twin.history.recording import (
    COLUMNS,
    MINUTE_S,
    NO_COUNT,
    PEAKS,
    STAY_CLASSES,
    STAY_EDGES_S,
    STEP_M,
    SUMS,
    Recording,
)
from vision.arrays import Flags, Ints

CELL_STEPS = 10
CELL_M = CELL_STEPS * STEP_M
MOST_DENSE_CELLS = 1_000_000  # on a larger floor, sorting the visited cells is cheaper than counting them all


def tally(recording: Recording) -> Recording:
    """Minute by minute. A line and a zone may share a name, as they fill different columns."""
    second, name, count, _, look = recording["zones"]
    seen = np.maximum(count, 0)
    zones = _tally_rows(
        second=second,
        name=name,
        counted_s=count != NO_COUNT,
        covered_s=recording.looks_like(look, "covered", True),
        over_s=recording.looks_like(look, "state", "over"),
        under_s=recording.looks_like(look, "state", "under"),
        person_s=seen,
        peak=seen,
    )
    second, name, stay_s = recording["stays"]
    length = np.searchsorted(STAY_EDGES_S, stay_s, side="right")
    classes = {column: length == index for index, column in enumerate(STAY_CLASSES)}
    stays = _tally_rows(second=second, name=name, stay_s=stay_s, longest_stay_s=stay_s, **classes)
    second, name, forward = recording["crossings"]
    crossings = _tally_rows(second=second, name=name, forward=forward, backward=1 - forward)
    rows = np.concatenate([zones, stays, crossings], axis=1)
    return coarsen(Recording(recording.names, {"tally": rows}), MINUTE_S)


def coarsen(recording: Recording, span_s: int) -> Recording:
    """A tally with one row for each name in each span."""
    rows = recording["tally"]
    name_count = max(len(recording.names), 1)
    keys, groups = np.unique(rows[0] // span_s * name_count + rows[1], return_inverse=True)
    totals = combine(rows[2:], groups, len(keys))
    return Recording(recording.names, {"tally": np.vstack([keys // name_count * span_s, keys % name_count, totals])})


def combine(figures: Ints, groups: Ints, group_count: int) -> Ints:
    """The sums and peaks of a tally, by group."""
    totals = np.zeros((len(SUMS) + len(PEAKS), group_count), np.int64)
    for index, values in enumerate(figures):
        (np.add if index < len(SUMS) else np.maximum).at(totals[index], groups, values)
    return totals


def runs(recording: Recording) -> Recording:
    """Each zone's seconds as stretches in which nothing changed."""
    second, name, count, _, look = recording.in_series("zones")
    if not len(second):
        return Recording()
    changed = (np.diff(second) != 1) | (np.diff(name) != 0) | (np.diff(count) != 0) | (np.diff(look) != 0)
    first = np.flatnonzero(np.r_[True, changed])
    rows = np.vstack([second[first], name[first], np.diff(first, append=len(second)), count[first], look[first]])
    return Recording(recording.names, {"runs": rows})


def heat(recording: Recording) -> Recording:
    """The seconds spent in each cell, from positions or from earlier heat."""
    _, _, person_x, person_y = recording["people"]
    _, cell_x, cell_y, person_s = recording["heat"]
    x, y = np.concatenate([cell_x, person_x // CELL_STEPS]), np.concatenate([cell_y, person_y // CELL_STEPS])
    if not len(x):
        return Recording()
    left, bottom, height = x.min(), y.min(), np.ptp(y) + 1
    keys, weights = (x - left) * height + y - bottom, np.concatenate([person_s, np.ones_like(person_x)])
    if keys.max() < MOST_DENSE_CELLS:
        seconds = np.bincount(keys, weights)
        cells, seconds = np.flatnonzero(seconds), seconds[seconds > 0]
    else:
        cells, groups = np.unique(keys, return_inverse=True)
        seconds = np.bincount(groups, weights)
    rows = np.vstack([np.zeros_like(cells), cells // height + left, cells % height + bottom, seconds.astype(np.int64)])
    return Recording((), {"heat": rows})


def _tally_rows(**given: Ints | Flags) -> Ints:
    rows = np.zeros((len(COLUMNS["tally"]), len(given["second"])), np.int64)
    for column, values in given.items():
        rows[COLUMNS["tally"].index(column)] = values
    return rows
