"""All that the tracker learns about its cameras while it runs."""

from dataclasses import dataclass
from typing import Self

from twin.tracking.agreement import Agreement
from twin.tracking.clutter import Clutter
from twin.tracking.scores import ScoreScales
from vision.arrays import Ints


@dataclass(frozen=True)
class Learning:
    agreement: Agreement
    scales: ScoreScales
    clutter: Clutter

    @classmethod
    def fresh(cls, cameras: int) -> Self:
        return cls(Agreement.fresh(cameras), ScoreScales.fresh(cameras), Clutter.fresh(cameras))

    def renumbered(self, rows: Ints) -> Self:
        """For cameras that had these numbers; one past the last starts afresh."""
        return type(self)(*(type(part).joined([part, part.fresh(1)])[rows] for part in vars(self).values()))
