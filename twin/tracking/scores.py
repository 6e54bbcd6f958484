"""What a detector's scores mean. Some give a clear person 0.99 and others 0.6, so each camera learns its scale."""

import numpy as np

from twin.tracking.tables import sums
from vision.arrays import Floats, Ints

# The usual score of a person is kept within these, so that a scene without people cannot make furniture count,
# and no detector needs more than 0.5 for a box to speak for a person.
USUAL = (0.55, 1.0)
FIRST_GUESS = 0.7
MEMORY = 300  # boxes
DOUBTFUL = 0.5  # of the usual score: a box that speaks neither for a newcomer nor against


class ScoreScale:
    def __init__(self, cameras: int) -> None:
        self.usual = np.full(cameras, FIRST_GUESS)
        self.count = np.full(cameras, 5.0)

    def relative(self, cameras: Ints, scores: Floats) -> Floats:
        return np.minimum(scores / self.usual[cameras], 1)

    def learn(self, cameras: Ints, scores: Floats) -> None:
        """Take in the scores of boxes that are believed to be people."""
        count = np.bincount(cameras, minlength=len(self.usual))
        total = self.usual * self.count + sums(cameras, scores, len(self.usual))
        self.usual = (total / (self.count + count)).clip(*USUAL)
        self.count = np.minimum(self.count + count, MEMORY)
