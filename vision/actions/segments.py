"""Spans of time with an action each, and how well predicted ones match true ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.actions.spec import STEP_S

IDLE = "idle"
MATCH_IOU = 0.5


@dataclass(frozen=True)
class Segment:
    start: float
    end: float
    action: str
    confidence: float = 1.0
    announced: float | None = None

    def iou(self, other: "Segment") -> float:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared / max(max(self.end, other.end) - min(self.start, other.start), 1e-9)


def actions_by_step(segments: Iterable[Segment], steps: int) -> NDArray[np.object_]:
    """Unmarked time is idle."""
    actions = np.full(steps, IDLE, object)
    for segment in segments:
        actions[max(0, round(segment.start / STEP_S)) : max(0, round(segment.end / STEP_S))] = segment.action
    return actions


def score_segments(pairs: Iterable[tuple[Sequence[Segment], Sequence[Segment]]]) -> dict[str, Any]:
    """Over the true and the predicted segments of each clip. Idle counts among the frames, and is no segment."""
    true_steps, found_steps, delays_s = [], [], []
    hits = true_count = found_count = 0
    for true, found in pairs:
        steps = round(max((segment.end for segment in (*true, *found)), default=0) / STEP_S)
        true_steps += list(actions_by_step(true, steps))
        found_steps += list(actions_by_step(found, steps))
        true, found = ([segment for segment in side if segment.action != IDLE] for side in (true, found))
        true_count, found_count = true_count + len(true), found_count + len(found)
        starts = [guess.start for guess in found]
        for segment in true:
            # A match covers more than half of the segment, so it holds its middle.
            at = int(np.searchsorted(starts, (segment.start + segment.end) / 2, "right")) - 1
            if at >= 0 and (guess := found[at]).action == segment.action and guess.iou(segment) > MATCH_IOU:
                hits += 1
                delays_s += [] if guess.announced is None else [guess.announced - segment.start]
    truth = np.array(true_steps, object)
    right = truth == np.array(found_steps, object)
    return {
        "frame_accuracy": round(float(right.sum() / max(len(right), 1)), 3),
        "precision": round(hits / max(found_count, 1), 3),
        "recall": round(hits / max(true_count, 1), 3),
        "f1": round(2 * hits / max(true_count + found_count, 1), 3),
        "delay_s": round(float(np.median(delays_s)), 2) if delays_s else None,
        "slow_delay_s": round(float(np.quantile(delays_s, 0.9)), 2) if delays_s else None,
        "per_class": {name: round(float(right[truth == name].mean()), 3) for name in dict.fromkeys(true_steps)},
    }
