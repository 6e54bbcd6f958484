"""Truth against prediction, as a report shows it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vision.actions.announcer import announce
from vision.actions.clips import Clip
from vision.actions.recogniser import Recogniser
from vision.actions.segments import Segment, score_segments
from vision.actions.spec import STEP_S, ActionSpec
from vision.actions.traces import Trace
from vision.actions.tracing import Tracing
from vision.arrays import Floats
from vision.training.budget import Budget

MAX_TIMELINES = 60


@dataclass(frozen=True)
class Take:
    """A traced clip, or a stretch of one that starts ``offset_s`` into it."""

    clip: Clip
    trace: Trace
    offset_s: float = 0.0

    @property
    def truth(self) -> list[Segment]:
        length_s = len(self.trace) * STEP_S
        moved = (_moved(segment, -self.offset_s) for segment in self.clip.segments)
        cut = (replace(segment, start=max(0.0, segment.start), end=min(length_s, segment.end)) for segment in moved)
        return [segment for segment in cut if segment.end - segment.start >= STEP_S / 2]


def _moved(segment: Segment, by_s: float) -> Segment:
    announced = None if segment.announced is None else round(segment.announced + by_s, 3)
    return replace(segment, start=round(segment.start + by_s, 3), end=round(segment.end + by_s, 3), announced=announced)


def judge(takes: Sequence[Take], probabilities: Sequence[Floats], spec: ActionSpec) -> dict[str, Any]:
    found = [announce(each, spec.classes, spec.evidence) for each in probabilities]
    timelines = [
        {
            "name": take.clip.name or take.clip.path.name,
            "start": round(take.offset_s, 3),
            "end": round(take.offset_s + len(take.trace) * STEP_S, 3),
            "truth": [asdict(_moved(segment, take.offset_s)) for segment in take.truth],
            "predicted": [asdict(_moved(segment, take.offset_s)) for segment in segments],
        }
        for take, segments in list(zip(takes, found, strict=True))[:: len(takes) // (MAX_TIMELINES + 1) + 1]
    ]
    return score_segments(zip((take.truth for take in takes), found, strict=True)) | {"timelines": timelines}


def predict(folder: Path, clips: Sequence[Clip], cache: Path | None = None) -> tuple[list[Take], list[Floats]]:
    """Each clip's probabilities, step by step."""
    recogniser = Recogniser(folder)
    traces = Tracing(recogniser.encoder_file, hands=recogniser.spec.hands, cache=cache).run(clips, Budget(1e9))
    takes = [Take(*each) for each in traces.items()]
    return takes, [np.array(list(recogniser.over(take.trace, take.clip.path))) for take in takes]


def evaluate(folder: Path, clips: Sequence[Clip], cache: Path | None = None) -> dict[str, Any]:
    """A model's scores on clips, as its report's ``held_out`` has them."""
    return judge(*predict(folder, clips, cache), ActionSpec.read(folder))
