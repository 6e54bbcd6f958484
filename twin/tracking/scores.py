"""What a detector's scores mean. Some give a clear person 0.99 and others 0.6, so each camera learns its scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from twin.tracking.tables import Table, sums
from vision.arrays import Floats, Ints

# The usual score of a person is kept within these, so that a scene without people cannot make furniture count,
# and no detector needs more than 0.5 for a box to speak for a person.
USUAL = (0.6, 0.98)
DOUBTFUL = 0.62  # of the usual score: such a box speaks neither for a person nor against
MOST_DOUBTFUL = 0.5
FIRST_GUESS = 0.7
MEMORY = 300  # boxes


@dataclass
class ScoreScales(Table):
    """A row for each camera."""

    usual: Floats
    count: Floats

    @classmethod
    def fresh(cls, cameras: int) -> Self:
        return cls(np.full(cameras, FIRST_GUESS), np.full(cameras, 3.0))

    def strength(self, cameras: Ints, scores: Floats) -> Floats:
        """1 for a person's usual score or better, 0 for a doubtful one, and down to -1 for less.

        It rises with the log odds, as a detector whose scores crowd towards 1 says much with its last hundredths.
        """
        usual = self.usual[cameras]
        doubtful = np.minimum(DOUBTFUL * usual, MOST_DOUBTFUL)
        rising = (_logit(np.minimum(scores, usual)) - _logit(doubtful)) / (_logit(usual) - _logit(doubtful))
        return np.where(rising > 0, rising, scores / doubtful - 1)

    def learn(self, cameras: Ints, scores: Floats) -> None:
        """Take in the scores of boxes that are believed to be people."""
        count = self.count + np.bincount(cameras, minlength=len(self))
        self.usual = ((self.usual * self.count + sums(cameras, scores, len(self))) / count).clip(*USUAL)
        self.count = np.minimum(count, MEMORY)


def _logit(share: Floats) -> Floats:
    return np.log(share / (1 - share))
