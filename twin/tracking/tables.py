"""Columns of arrays that share their rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vision.arrays import Flags, Floats, Ints


@dataclass
class Table:
    """Subclasses name the columns. The first axis of each is the row."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Flags | Ints) -> Self:
        chosen = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(column.take(chosen, axis=0) for column in vars(self).values()))

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(table).values() for table in tables), strict=True)))


def sums(groups: Ints, values: Floats, count: int) -> Floats:
    """The sum of the rows of ``values`` in each of ``count`` groups."""
    if values.ndim == 1:
        return np.bincount(groups, values, count).astype(float, copy=False)
    width = values.shape[1]
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    return sums(cells, values.ravel(), count * width).reshape(count, width)


def maxima(groups: Ints, values: Floats, count: int) -> Floats:
    """The greatest of the values in each of ``count`` groups, and at least zero."""
    greatest = np.zeros(count)
    np.maximum.at(greatest, groups, values)
    return greatest
