"""From each step's probabilities to clean segments, online. What has been announced is never taken back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from vision.actions.segments import Segment
from vision.actions.spec import STEP_S
from vision.arrays import Floats

MOST_A_STEP = 2.0  # in log odds, so that no single frame decides


class Announcer:
    """A cumulative-sum test. An action is announced once its log odds add up to ``evidence``.

    Its start is put back to where the action before it stopped being likely.
    """

    def __init__(self, classes: Sequence[str], evidence: float) -> None:
        self._classes = classes
        self._evidence = evidence
        self.step = 0
        self._present: int | None = None
        self._start = self._announced = self._turn = 0  # steps; since ``_turn`` the present action is in question
        self._against = 0.0
        self._gathered, self._before_turn, self._since_turn = np.zeros((3, len(classes)))

    @property
    def scores(self) -> Floats:
        """The mean probabilities over the present segment."""
        return (self._before_turn + self._since_turn) / max(1, self.step - self._start)

    @property
    def present(self) -> Segment | None:
        """The action in progress, up to now."""
        return None if self._present is None else self._segment(self._present, self.step, self.scores)

    def push(self, probabilities: Floats) -> tuple[Segment, Floats] | None:
        """The segment that this step brings to an end, if any, with its mean probabilities."""
        odds = logit(probabilities.clip(1e-4, 1 - 1e-4)).clip(-MOST_A_STEP, MOST_A_STEP)
        self._gathered = (self._gathered + odds).clip(0)
        self._since_turn += probabilities
        self.step += 1
        if self._present is not None:
            self._gathered[self._present] = 0
            self._against = min(max(0.0, self._against - odds[self._present]), self._evidence)
            if not self._against:
                self._settle()
        if self._gathered.max() < self._evidence:
            return None
        ended = None
        if self._present is not None:
            scores = self._before_turn / (self._turn - self._start)
            ended = self._segment(self._present, self._turn, scores), scores
        self._present, self._start, self._announced = int(self._gathered.argmax()), self._turn, self.step - 1
        self._gathered[:], self._before_turn[:], self._against = 0, 0, 0.0
        self._settle()
        return ended

    def finish(self) -> Segment | None:
        """The last segment of a recording. If it was too short for an announcement, its likeliest action."""
        if self._present is None and self.step:
            guess = self._segment(int(self.scores.argmax()), self.step, self.scores)
            return replace(guess, announced=guess.end)
        return self.present

    def _settle(self) -> None:
        self._before_turn += self._since_turn
        self._since_turn[:], self._turn = 0, self.step

    def _segment(self, action: int, end: int, scores: Floats) -> Segment:
        start_s, end_s, announced_s = (round(step * STEP_S, 3) for step in (self._start, end, self._announced))
        confidence = min(1.0, round(float(scores[action]), 3))
        return Segment(start_s, end_s, self._classes[action], confidence, announced_s)


def announce(probabilities: Iterable[Floats], classes: Sequence[str], evidence: float) -> list[Segment]:
    announcer = Announcer(classes, evidence)
    segments = [ended[0] for each in probabilities if (ended := announcer.push(each))]
    return [*segments, last] if (last := announcer.finish()) else segments
