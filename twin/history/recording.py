"""A stretch of history as tables of whole numbers. A second that has no rows is a gap."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vision.arrays import Flags, Ints

MINUTE_S, QUARTER_S, HOUR_S, DAY_S = 60, 900, 3600, 86_400
STEP_M = 0.05  # positions are kept to this, which is finer than cameras can place a person
DENSITY_STEP = 0.001  # people/m²
SITE = ""  # the whole floor is stored as a zone of this name, which no slug can have
NO_COUNT = -1

STAY_EDGES_S = (60, 300, 900, 3600)
STAY_CLASSES = tuple(f"stays_{index}" for index in range(len(STAY_EDGES_S) + 1))
SUMS = ("counted_s", "covered_s", "person_s", "over_s", "under_s", "stay_s", *STAY_CLASSES, "forward", "backward")
PEAKS = ("peak", "longest_stay_s")

# "name" and "look" index Recording.names; a look is the JSON of the fields that seldom change.
COLUMNS: dict[str, tuple[str, ...]] = {
    "people": ("second", "id", "x", "y"),
    "crowds": ("second", "count", "x", "y", "radius"),
    "zones": ("second", "name", "count", "density", "look"),
    "cameras": ("second", "name", "look"),
    "stays": ("second", "name", "stay_s"),
    "crossings": ("second", "name", "forward"),
    "runs": ("second", "name", "length_s", "count", "look"),
    "tally": ("second", "name", *SUMS, *PEAKS),
    "heat": ("second", "x", "y", "person_s"),
}


class Names(dict[str, int]):
    """Numbers each string as it is first looked up."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]

    def look(self, fields: Mapping[str, object]) -> int:
        return self[json.dumps(fields, sort_keys=True, separators=(",", ":"))]


@dataclass(frozen=True, eq=False)
class Recording:
    """Each table is columns × rows, in no set order. Seconds count from wherever the recording is placed."""

    names: tuple[str, ...] = ()
    tables: dict[str, Ints] = field(default_factory=dict)

    @classmethod
    def of_rows(cls, names: Names, rows: Mapping[str, Sequence[Sequence[int]]]) -> "Recording":
        return cls(tuple(names), {table: np.array(some, np.int64).T for table, some in rows.items() if some})

    @classmethod
    def join(cls, placements: Iterable[tuple[int, "Recording"]]) -> "Recording":
        """One recording from several, each moved to start at the second given with it."""
        names = Names()
        moves = [(start, each, np.array([names[name] for name in each.names], np.int64)) for start, each in placements]
        tables = {}
        for table in dict.fromkeys(table for _, recording, _ in moves for table in recording.tables):
            tables[table] = rest = np.concatenate([recording[table] for _, recording, _ in moves], axis=1)
            named = [index for index, column in enumerate(COLUMNS[table]) if column in ("name", "look")]
            for start, recording, renumbered in moves:
                size = recording[table].shape[1]
                moved, rest = rest[:, :size], rest[:, size:]
                moved[0] += start
                for index in named:
                    moved[index] = renumbered[moved[index]]
        return cls(tuple(names), tables)

    def __getitem__(self, table: str) -> Ints:
        return self.tables[table] if table in self.tables else np.empty((len(COLUMNS[table]), 0), np.int64)

    def index(self, name: str) -> int:
        """The number of a name; one that no row has, if the name is absent."""
        return self.names.index(name) if name in self.names else len(self.names)

    def in_series(self, table: str) -> Ints:
        """A table ordered by person or name, then by time."""
        values = self[table]
        return values.take(np.lexsort(values[:2]), axis=1)

    def looks(self) -> dict[int, dict[str, Any]]:
        return {index: json.loads(name) for index, name in enumerate(self.names) if name.startswith("{")}

    def looks_like(self, look: Ints, key: str, value: object) -> Flags:
        matching = np.zeros(len(self.names), bool)
        matching[[index for index, fields in self.looks().items() if fields.get(key) == value]] = True
        return matching[look]

    def only(self, *tables: str) -> "Recording":
        return Recording(self.names, {table: self.tables[table] for table in tables if table in self.tables})

    def cut(self, start: int, end: int) -> "Recording":
        """The seconds from start up to end, counted from start."""
        tables = {table: rows[:, (rows[0] >= start) & (rows[0] < end)] for table, rows in self.tables.items()}
        return Recording.join([(-start, Recording(self.names, tables))])

    def without(self, seconds: Ints) -> "Recording":
        return Recording(self.names, {name: rows[:, ~np.isin(rows[0], seconds)] for name, rows in self.tables.items()})

    def split(self, start: int, span_s: int) -> Iterator[tuple[int, "Recording"]]:
        """Placed at start, and cut at every multiple of span_s: each piece with the time that it counts from."""
        pieces: dict[int, dict[str, Ints]] = {}
        for table, values in self.tables.items():
            times = values[0] + start
            order = np.argsort(times // span_s, kind="stable")
            spans, firsts = np.unique(times[order] // span_s, return_index=True)
            for span, rows in zip(spans.tolist(), np.split(order, firsts[1:]), strict=False):
                piece = values.take(rows, axis=1)
                piece[0] += start - span * span_s
                pieces.setdefault(span * span_s, {})[table] = piece
        return ((time, Recording(self.names, pieces[time])) for time in sorted(pieces))
