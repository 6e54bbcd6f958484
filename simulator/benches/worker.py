"""How the worker moves: where the wrists go in each action, and the joints that follow from that."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator.benches.scripts import Script
from vision.actions.segments import IDLE
from vision.actions.skeleton import BODY_JOINTS, ELBOWS, HIPS, NECK, NOSE, SHOULDERS, WRISTS
from vision.arrays import Floats

SIZE_WH = (480, 360)
UPPER_ARM_PX, FOREARM_PX = 70, 68
CHANGE_S = 0.4  # the hands take this long to get from one action to the next
FACE = {NOSE: (0, 0), 14: (-9, -9), 15: (9, -9), 16: (-22, -4), 17: (22, -4)}
JITTER_PX, DROPOUT = 1.2, 0.02  # as a pose model's

Wrists = tuple[float, float, float, float]  # the right one's x and y, then the left one's


def _turning(beat: float, share: float) -> Wrists:
    return 207 + 9 * math.cos(beat * 1.5), 218 + 6 * math.sin(beat * 1.5), 282, 246


def _there_and_back(share: float) -> float:
    return math.pow(math.sin(math.pi * min(1.0, 0.2 + 0.72 * share)), 0.7)


# Each takes an angle that turns once a second, and the share of the step that is done.
MOTIONS: dict[str, Callable[[float, float], Wrists]] = {
    IDLE: lambda beat, share: (176 + 2 * math.sin(beat / 4), 246, 304, 246 + 2 * math.sin(beat / 5)),
    "take-part": lambda beat, share: (196 - 84 * _there_and_back(share), 236 - 6 * math.sin(6 * share), 296, 244),
    "fit-screw": _turning,
    "tighten": _turning,
    "cut": lambda beat, share: (178 + 20 * math.sin(beat * 1.4), 232 + 5 * math.sin(beat * 1.4), 272, 238),
    "put-down": lambda beat, share: (186, 244, 284 + 72 * _there_and_back(share), 246 + 6 * share),
    "reach-into-press": lambda beat, share: (220, 240, 436 + 5 * math.sin(beat), 186 + 3 * math.cos(beat)),
    "cutting-cloth": lambda beat, share: (178 + 26 * share, 244 + 2 * math.sin(2 * beat), 296, 240),
    "hemming": lambda beat, share: (200 + 8 * math.sin(beat / 2), 244, 272 + 8 * math.sin(beat / 2), 244),
    "gathering": lambda beat, share: (204 + 10 * math.sin(beat), 238, 276 - 10 * math.sin(beat), 238),
    "inner-wrap-seam": lambda beat, share: (206, 246 + 4 * math.sin(beat), 268 + 9 * math.cos(beat), 228),
}


@dataclass(frozen=True)
class Posture:
    action: str
    share: float  # of the step
    beat: float
    xy: Floats  # the 18 joints

    def grip(self, side: int) -> Floats:
        """The middle of the right (0) or left (1) hand."""
        wrist, elbow = self.xy[WRISTS[side]], self.xy[ELBOWS[side]]
        return np.asarray(wrist + (wrist - elbow) * 0.2)

    def as_read(self, rng: np.random.Generator) -> Floats:
        """The joints with a pose model's flaws. The legs are behind the bench."""
        seen = (rng.random(BODY_JOINTS) > DROPOUT) * 0.98
        seen[[9, 10, 12, 13]] = 0
        return np.column_stack([self.xy + rng.normal(0, JITTER_PX, self.xy.shape), seen]).astype(np.float32)


@lru_cache(64)
def _manner(number: int, seed: int) -> tuple[Floats, float, float]:
    """No one does a step the same way twice: an offset of the wrists, a tempo and a phase."""
    rng = np.random.default_rng([abs(number), seed])
    return rng.normal(0, 4, 4), rng.uniform(0.8, 1.25), rng.uniform(0, 20)


def _wrists(script: Script, number: int, time: float, seed: int) -> tuple[Floats, float, float]:
    step, (offset, tempo, phase) = script.step(number), _manner(number, seed)
    share, beat = (
        min(1.0, (time - step.start) / (step.end - step.start)),
        math.tau * tempo * (time - step.start) + phase,
    )
    return np.array(MOTIONS[step.action](beat, share)) + offset, share, beat


def posture_at(script: Script, time: float, seed: int = 0) -> Posture:
    step = script.step(number := script.number_at(time))
    wrists, share, beat = _wrists(script, number, time, seed)
    if (changed := (time - step.start) / CHANGE_S) < 1:
        wrists += (_wrists(script, number - 1, time, seed)[0] - wrists) * (1 - changed) ** 2
    wrists = wrists.reshape(2, 2)
    lean = 0.55 * (wrists[:, 0].mean() - 240) + 2 * math.sin(time * 0.7)
    xy = np.zeros((BODY_JOINTS, 2))
    xy[NECK] = 240 + lean, 128 + 0.1 * abs(lean)
    xy[SHOULDERS] = xy[NECK] + [(-45, -0.12 * lean), (45, 0.12 * lean)]
    for drop, pair in enumerate((HIPS, [9, 12], [10, 13])):
        xy[pair] = (212, 252 + 100 * drop), (268, 252 + 100 * drop)
    for joint, offset in FACE.items():
        xy[joint] = xy[NECK] + (0.25 * lean, -40) + offset
    for side, outward in enumerate((1, -1)):
        xy[ELBOWS[side]], xy[WRISTS[side]] = _arm(xy[SHOULDERS[side]], wrists[side], outward)
    return Posture(step.action, share, beat, xy)


def _arm(shoulder: Floats, target: Floats, outward: int) -> tuple[Floats, Floats]:
    length = min(math.dist(shoulder, target), UPPER_ARM_PX + FOREARM_PX - 1)
    ahead = (target - shoulder) / math.dist(shoulder, target)
    along = (length**2 + UPPER_ARM_PX**2 - FOREARM_PX**2) / (2 * length)
    aside = math.sqrt(max(0.0, UPPER_ARM_PX**2 - along**2)) * outward
    return shoulder + ahead * along + np.array([-ahead[1], ahead[0]]) * aside, shoulder + ahead * length
