"""Where each camera's detector is always a little unsure: a cone, a coat, a poster.

This suppresses nothing. A box that speaks for a person does so anywhere; but a doubtful box, which elsewhere
may keep someone who has fallen, keeps no one where the same box shows with no one about.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from twin.tracking.bodies import Sightings
from twin.tracking.frames import Round
from twin.tracking.tables import Table
from vision.arrays import Flags, Floats, Ints

CELLS = 8191  # for each camera; boxes are hashed into them by place and shape
PRIMES = np.array([1, 89, 1777, 5021])
LEARN_S, FORGET_S = 1.0, 40.0
KNOWN = 0.3  # of the level that a box would reach by always being there


@dataclass
class Clutter(Table):
    """A row for each camera."""

    level: Floats  # the cube of a cell's usual score, so that faint boxes explain none that is clearly stronger

    @classmethod
    def fresh(cls, cameras: int) -> Self:
        return cls(np.zeros((cameras, CELLS), np.float32))

    def familiar(self, seen: Sightings) -> Floats:
        """From 0 for a box that is news to 1 for one that is always there."""
        return np.minimum(self.level[seen.camera, _cells(seen.rays)] / (KNOWN * seen.score**3), 1)

    def learn(self, seen: Sightings, lonely: Flags, frames: Round) -> None:
        """Take in the doubtful boxes that no counted person is near."""
        self.level[frames.cameras] *= np.exp(-frames.period_s[frames.cameras, None] / FORGET_S, dtype=np.float32)
        camera, cell = seen.camera[lonely], _cells(seen.rays[lonely])
        rise = np.maximum(seen.score[lonely] ** 3 - self.level[camera, cell], 0)
        self.level[camera, cell] += rise * np.minimum(frames.period_s[camera] / LEARN_S, 1)


def _cells(rays: Floats) -> Ints:
    octaves = np.rint(np.log2(rays[:, 2:] - rays[:, :2]))
    places = np.floor((rays[:, :2] + rays[:, 2:]) / 2**octaves)
    cells: Ints = np.hstack([places, octaves]).astype(int) @ PRIMES % CELLS
    return cells
