"""Endless training streams, spliced from the clips' segments.

Half of the time a segment is followed by a random one. A network that had only seen steps in their right order
would report the step that is due, and hide the one that was left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vision.actions.postures import Postures
from vision.actions.skeleton import SEEN
from vision.actions.spec import STEP_S, ActionSpec
from vision.actions.traces import Trace
from vision.arrays import Floats, Ints

FOLLOW_ON = 0.5
JOIN_LATE = 0.15  # the share of random segments that are entered partway
LONGEST_S, LONGEST_IDLE_S = 45.0, 8.0
GLIDE_STEPS = 4  # a splice glides over these, as one person's limbs would
PACE = 0.25  # the spreads of the variations: tempo, as a logarithm,
SKEW = 0.07  # the point of view,
BUILD = 0.04  # the person's build, and
SHIFT = 0.15  # where they stand, these two as shares of the skeleton's spread
SLOW_CAMERA = 0.15
SOME_STEPS = 6
REDRAW = 0.15  # how often a stream's variation is drawn afresh, each batch


class Lesson(NamedTuple):
    trace: Trace
    labels: Ints


class Batch(NamedTuple):
    """Steps × streams × …"""

    postures: Floats
    rows: Ints  # of the lessons' steps, laid end to end
    labels: Ints


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    follows_on: bool  # the next piece is its sequel in the same clip
    alone: bool  # it is a whole clip


class Streams:
    def __init__(self, lessons: Sequence[Lesson], spec: ActionSpec, count: int) -> None:
        self._rng = np.random.default_rng(0)
        self._joints = np.concatenate([lesson.trace.joints for lesson in lessons])
        self._labels = np.concatenate([lesson.labels for lesson in lessons])
        self._pieces: list[Piece] = []
        at = 0
        for trace, labels in lessons:
            edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
            self._pieces += [Piece(at + a, at + b, b < len(labels), len(edges) == 2) for a, b in pairwise(edges)]
            at += len(trace)
        actions = self._labels[[piece.start for piece in self._pieces]]
        self._by_action = [np.flatnonzero(actions == action) for action in np.unique(actions)]
        places = np.ma.array(self._joints[..., :-1], mask=np.repeat(self._joints[..., -1:] < SEEN, spec.dimensions, -1))
        self._middle = places.mean(axis=(0, 1)).filled(0)
        self._spread = float(np.ma.filled(places.std(axis=1).mean(), 0))
        self._postures = Postures(spec, count)
        self._walks = [self._walk() for _ in range(count)]
        self._looks = [self._look(spec) for _ in range(count)]
        self._spec, self._step = spec, 0

    def batch(self, steps: int) -> Batch:
        """The next steps of every stream."""
        drawn = [[next(walk) for walk in self._walks] for _ in range(steps)]
        at, origin, glide = np.moveaxis(np.array(drawn), -1, 0)
        nearest = at.round().astype(int)
        joints = self._between(at)
        joints = _mixed(joints, self._joints[origin.astype(int)], glide, fallback=joints)
        self._looks = [self._look(self._spec) if self._rng.random() < REDRAW else look for look in self._looks]
        skews, shifts, strides = map(np.stack, zip(*self._looks, strict=True))
        joints[..., :-1] = (joints[..., :-1] - self._middle) @ skews + self._middle + shifts
        joints[(self._step + np.arange(steps)[:, None]) % strides > 0] = 0
        self._step += steps
        return Batch(self._postures.push(joints), nearest, self._labels[nearest])

    def alike(self) -> Ints:
        """The rows of some steps from each of two segments of one action."""
        pair = self._rng.choice(self._by_action[self._rng.integers(len(self._by_action))], 2)
        return np.array([self._rng.integers(self._pieces[n].start, self._pieces[n].end, SOME_STEPS) for n in pair])

    def _between(self, at: Floats) -> Floats:
        before, after = (self._joints[rounded(at).astype(int)] for rounded in (np.floor, np.ceil))
        return _mixed(before, after, at % 1, fallback=self._joints[at.round().astype(int)])

    def _look(self, spec: ActionSpec) -> tuple[Floats, Floats, int]:
        normal = self._rng.normal
        skew = np.eye(spec.dimensions) + normal(0, SKEW, (spec.dimensions, spec.dimensions))
        shift = normal(0, SHIFT, spec.dimensions) + normal(0, BUILD, (spec.joints, spec.dimensions))
        stride = int(self._rng.integers(2, 4)) if self._rng.random() < SLOW_CAMERA else 1
        return skew, shift * self._spread, stride

    def _walk(self) -> Iterator[tuple[float, int, float]]:
        """For each step: where in the clips it is, the place before the last splice, and how much of that is left."""
        rng, index, last, follows = self._rng, 0, 0, False
        while True:
            if follows and rng.random() < FOLLOW_ON:
                index, late, glides = index + 1, 0.0, False
            else:
                index = int(rng.choice(self._by_action[rng.integers(len(self._by_action))]))
                late = rng.uniform(0, 0.7) if rng.random() < JOIN_LATE else 0.0
                glides = not self._pieces[index].alone
            piece = self._pieces[index]
            longest = (LONGEST_S if self._labels[piece.start] else LONGEST_IDLE_S) / STEP_S
            length = min(piece.end - piece.start, longest)
            start = rng.uniform(piece.start, piece.end - length) + late * (length - 1)
            places = np.arange(start, start + (1 - late) * (length - 1) + 1e-6, np.exp(rng.uniform(-PACE, PACE)))
            for step, at in enumerate(np.minimum(places, piece.end - 1).tolist()):
                yield at, last, glides * max(0.0, 1 - (step + 1) / GLIDE_STEPS)
            last, follows = int(places[-1]), piece.follows_on


def _mixed(a: Floats, b: Floats, share_of_b: Floats, fallback: Floats) -> Floats:
    both_seen = np.minimum(a[..., -1:], b[..., -1:]) >= SEEN
    return np.where(both_seen, a + (b - a) * share_of_b[..., None, None].astype(np.float32), fallback)
