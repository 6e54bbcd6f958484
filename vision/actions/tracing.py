"""Many clips as traces: on every core, within a span of time, and kept for the next run."""

import hashlib
import math
import random
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

from vision.actions.clips import Clip
from vision.actions.films import describe
from vision.actions.sight import Eyes
from vision.actions.skeleton import joint_count
from vision.actions.spec import STEP_S
from vision.actions.tools import ToolEncoder
from vision.actions.traces import Trace, read_trace, sights_of, with_joints
from vision.cores import usable_cores
from vision.drafts import draft_of
from vision.errors import InputError
from vision.training.budget import Budget

MAX_HOURS = 5  # an hour's tool features take 0.6 GB in training
PAST_END_S = 1.0
SPARSEST = 6  # steps between analysed frames; the filter bridges no more with ease
WARM_UP_FRAMES = 30


def file_checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Tracing:
    """When time is short it analyses fewer frames a second, and leaves clips out only as a last resort."""

    def __init__(self, encoder: Path | None, *, hands: bool, cache: Path | None = None) -> None:
        self._encoder = ToolEncoder(encoder) if encoder else None
        self._checksum = file_checksum(encoder) if encoder else ""
        self.tool_channels = self._encoder.channels if self._encoder else 0
        self._hands = hands
        self._cache = cache
        self._local = threading.local()
        self._stop = threading.Event()
        self._began_with_s = self._ends_with_s = self._steps_left = 0.0
        self.frames = self.steps = 0  # analysed, and covered by them

    def run(self, clips: Sequence[Clip], budget: Budget, seconds: float = math.inf) -> dict[Clip, Trace]:
        traces = {clip: trace for clip in clips if (trace := self._stored(clip)) is not None}
        lengths_s = {
            clip: len(traces[clip]) * STEP_S if clip in traces else describe(clip.path).duration_s for clip in clips
        }
        _check_lengths(lengths_s)
        waiting = [clip for clip in lengths_s if clip not in traces]
        random.Random(0).shuffle(waiting)  # so that what is left out is not all of one action
        self._steps_left = sum(lengths_s[clip] for clip in waiting) / STEP_S
        self._began_with_s, self._ends_with_s = budget.left_s, budget.left_s - seconds
        with ThreadPoolExecutor(usable_cores()) as pool:
            jobs = {clip: pool.submit(self._trace, clip, budget) for clip in waiting}
            try:
                while wait(jobs.values(), 0.5, FIRST_EXCEPTION).not_done:
                    budget.report("reading")
                    for job in jobs.values():
                        if job.done():
                            job.result()
                    if budget.left_s < self._ends_with_s - 0.1 * seconds:
                        break
            finally:
                self._stop.set()
        traces |= {clip: trace for clip, job in jobs.items() if (trace := job.result()) is not None}
        return {clip: traces[clip] for clip in clips if clip in traces}

    def _stored(self, clip: Clip) -> Trace | None:
        if clip.is_video:
            file = self._cache_file(clip)
            kept = read_trace(file) if file and file.exists() else None
            if kept is None or self._encoder:
                return kept if kept is not None and kept.encoder == self._checksum else None
            return replace(kept, tools=None)
        trace = read_trace(clip.path, clip.fps)
        if trace.from_video:
            trace = with_joints(trace, joint_count(hands=self._hands))
        return trace if trace.encoder == self._checksum else replace(trace, tools=None)

    def _cache_file(self, clip: Clip) -> Path | None:
        if not (self._cache and clip.path.is_file()):
            return None
        key = f"{file_checksum(clip.path)} {list(map(float, clip.region))} {self._hands}"
        return self._cache / f"{hashlib.sha256(key.encode()).hexdigest()}.npz"

    def _trace(self, clip: Clip, budget: Budget) -> Trace | None:
        if not hasattr(self._local, "eyes"):
            self._local.eyes = Eyes(self._encoder, hands=self._hands)
        sights, strides = [], set()

        def every() -> int:
            self.frames += 1
            frame_s = (self._began_with_s - budget.left_s) / self.frames
            needed = frame_s * (self._steps_left - self.steps) / max(budget.left_s - self._ends_with_s, 1e-3)
            strides.add(stride := min(max(1, math.ceil(needed)), SPARSEST) if self.frames > WARM_UP_FRAMES else 1)
            return stride

        for sight in () if self._stop.is_set() else sights_of(clip.path, self._local.eyes, clip.region, every):
            sights.append(sight)
            self.steps += 1
            if self._stop.is_set():
                return Trace.of(sights, self._checksum)
        if not sights:
            return None
        trace = Trace.of(sights, self._checksum)
        if strides == {1} and (file := self._cache_file(clip)):
            file.parent.mkdir(parents=True, exist_ok=True)
            with draft_of(file) as draft:
                trace.save(draft)
        return trace


def _check_lengths(lengths_s: dict[Clip, float]) -> None:
    if sum(lengths_s.values()) > MAX_HOURS * 3600:
        raise InputError("The clips last more than %(limit)s hours in all. Use fewer.", limit=MAX_HOURS)
    for clip, length_s in lengths_s.items():
        if (end_s := max((segment.end for segment in clip.segments), default=0)) > length_s * 1.02 + PAST_END_S:
            raise InputError(
                "%(file)s: it lasts %(length)s s, but a segment ends at %(end)s s. Check the units and the frame rate.",
                file=clip.name or clip.path,
                length=round(length_s, 1),
                end=round(end_s, 1),
            )
