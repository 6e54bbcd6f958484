"""Keeping one camera's motionless boxes in mind: which are people who walked in, and which were asked about."""

from dataclasses import dataclass

import numpy as np

from hitl.people.captures import among
from hitl.people.models import Tuning
from hitl.people.suspects import Motionless, motionless
from twin.alarms.witnesses import WAIST_M
from twin.engine import Tick
from twin.observations import Observation
from vision.arrays import Floats
from vision.camera import CameraModel

FORGET_S = 60.0  # after a box was last seen motionless
ASK_AGAIN_S = 1200.0


@dataclass(eq=False)
class Suspect:
    still: Motionless
    person: int | None  # the id under which it is counted
    since: float
    seen: float
    walked_in: bool  # remembered here, as a track that is hidden for long starts again without its past
    ask_after: float = 0.0
    asked: bool = False
    item: int | None = None


class Stakeout:
    def __init__(self) -> None:
        self.suspects: list[Suspect] = []
        self._cycle: list[Observation] = []

    def hear(self, observation: Observation, model: CameraModel, tuning: Tuning, tick: Tick) -> list[int]:
        """Returns the items whose suspect has walked off, and so has answered the question."""
        self._cycle.append(observation)
        if len(self._cycle) < tuning.suspect_frames:
            return []
        cycle, self._cycle = self._cycle, []
        for still in motionless(cycle, model.image_size, tuning.suspect_px, tuning.suspect_percent / 100):
            known = among(np.reshape([each.still.box for each in self.suspects], (-1, 4)), still.box)
            if known.any():
                suspect = self.suspects[int(known.argmax())]
                suspect.still, suspect.seen = still, tick.time
            else:
                row = _person_in(still.box, model, tick)
                person, walked = (None, False) if row is None else (int(tick.ids[row]), bool(tick.walked[row]))
                self.suspects.append(Suspect(still, person, tick.time, tick.time, walked))
        walkers = set(tick.ids[tick.walked].tolist())
        left = [each for each in self.suspects if each.seen < tick.time and each.item and each.person in walkers]
        self.suspects = [each for each in self.suspects if tick.time - each.seen < FORGET_S and each not in left]
        return [each.item for each in left if each.item]

    def due(self, now: float) -> list[Suspect]:
        due = [each for each in self.suspects if not each.walked_in and now >= each.ask_after]
        return sorted(due, key=lambda each: -each.still.stillness)


def _person_in(box: Floats, model: CameraModel, tick: Tick) -> int | None:
    """The row of the counted person who best fills a box."""
    waists = np.column_stack([tick.xy, np.full(len(tick.xy), WAIST_M)])
    rows = np.flatnonzero(model.in_view(waists))
    off = np.abs(model.project(waists[rows]) / model.image_size - (box[:2] + box[2:]) / 2) / (box[2:] - box[:2] + 1e-9)
    return int(rows[off.max(axis=1).argmin()]) if off.max(axis=1, initial=0).min(initial=1) < 0.6 else None
