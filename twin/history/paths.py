"""Where people walked: the lines of a spaghetti diagram."""

from collections.abc import Sequence

import numpy as np
import shapely
from typing_extensions import TypedDict

from twin.history.models import Chunk
from twin.history.periods import Span
from twin.history.reading import hours_touching, read_rows, read_tally
from twin.history.recording import COLUMNS, HOUR_S, MINUTE_S, QUARTER_S, SITE, STEP_M
from twin.history.store import unpack
from twin.layout.models import Workshop

MOST_PERSON_S = 220_000  # an hour of 60 people; more would be a blot, so a longer period is sampled
MOST_MINUTES = 300
SAMPLE_S = 300
WALKING_M = 0.9  # in two seconds; tracking noise on someone who stands stays below it
JUMP_M = 5.0  # in a second: two people took turns with one id
TOLERANCE_M = 0.2


class Paths(TypedDict):
    paths: list[list[float]]  # each is x, y, x, y…
    walked_m: int  # along these paths
    shown_s: int
    occupied_s: int  # when anyone was there and positions are still kept; if above shown_s, the paths are a sample


def walked_paths(workshop: Workshop, spans: Sequence[Span]) -> Paths:
    minutes, occupied_s = _choose_minutes(workshop, spans)
    second, person, x, y = unpack(read_rows(Chunk, workshop, minutes, "positions")).in_series("people")
    xy = np.column_stack([x, y]) * STEP_M
    joined = (np.diff(second) == 1) & (np.diff(person) == 0) & (np.hypot(np.diff(x), np.diff(y)) < JUMP_M / STEP_M)
    stride = joined[1:] & joined[:-1] & (np.hypot(x[2:] - x[:-2], y[2:] - y[:-2]) >= WALKING_M / STEP_M)
    shown_s = min(len(minutes) * MINUTE_S, occupied_s)
    if not stride.any():
        return Paths(paths=[], walked_m=0, shown_s=shown_s, occupied_s=occupied_s)
    walking = np.r_[stride, False] | np.r_[False, stride]  # of each step from one row to the next
    leaving, arriving = np.r_[walking, False], np.r_[False, walking]
    on_path = leaving | arriving
    lines = shapely.linestrings(xy[on_path], indices=np.cumsum(leaving & ~arriving)[on_path] - 1)
    lines = shapely.simplify(lines, TOLERANCE_M, preserve_topology=False)
    flat = shapely.get_coordinates(lines).round(2).ravel().tolist()
    ends = (2 * np.cumsum(shapely.get_num_coordinates(lines))).tolist()
    paths = [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    return Paths(paths=paths, walked_m=round(np.sum(shapely.length(lines))), shown_s=shown_s, occupied_s=occupied_s)


def _choose_minutes(workshop: Workshop, spans: Sequence[Span]) -> tuple[list[int], int]:
    """All the occupied minutes, or else stretches spread evenly over them; and how long they last in all."""
    if not spans:
        return [], 0
    period = Span(spans[0].start, spans[-1].end)
    kept = list(hours_touching(workshop, period).filter(chunk_bytes__gt=0).values_list("start", flat=True))
    tally = read_tally(workshop, [period.start - period.start % QUARTER_S, period.end + -period.end % QUARTER_S])
    rows = tally["tally"]
    second, person_s = rows[0], rows[COLUMNS["tally"].index("person_s")]
    busy = (rows[1] == tally.index(SITE)) & (person_s > 0) & np.isin(second - second % HOUR_S, kept)
    quarters, groups = np.unique(second[busy] - second[busy] % QUARTER_S, return_inverse=True)
    minutes = (quarters[:, None] + np.arange(0, QUARTER_S, MINUTE_S)).ravel()
    minute_person_s = np.bincount(groups, person_s[busy]).repeat(QUARTER_S // MINUTE_S) * MINUTE_S / QUARTER_S
    wanted = np.searchsorted(np.ravel(spans), minutes, side="right") % 2 == 1
    minutes, occupied_s = minutes[wanted], int(wanted.sum()) * MINUTE_S
    load = max(minute_person_s[wanted].sum() / MOST_PERSON_S, len(minutes) / MOST_MINUTES)
    if load > 1:
        stretches = np.unique(minutes // SAMPLE_S)
        count = max(int(len(stretches) / load), 1)
        chosen = stretches[((np.arange(count) + 0.5) * len(stretches) / count).astype(int)]
        minutes = minutes[np.isin(minutes // SAMPLE_S, chosen)]
    return minutes.tolist(), occupied_s
