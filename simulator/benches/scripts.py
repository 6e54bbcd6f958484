"""What a bench's worker does, and when. A source names its script: ``simulator:assembly-bench/cut,put-down:4;cut``."""

import math
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from vision.actions.segments import IDLE, Segment
from vision.errors import InputError

PIXELS = "/pixels"
STEP_S, PAUSE_S = 2.5, 1.5
SHORTEST_S, LONGEST_S = 0.5, 600.0


@dataclass(frozen=True)
class Bench:
    slug: str
    steps: tuple[str, ...]  # in their right order
    forbidden: tuple[str, ...]
    usual_script: str

    @property
    def source(self) -> str:
        return f"simulator:{self.slug}"

    @property
    def actions(self) -> tuple[str, ...]:
        return self.steps + self.forbidden


_SOUND_CYCLES = (
    "take-part:2,fit-screw:3.5,tighten:3.5,cut:4,put-down:2;"
    "take-part:2.4,fit-screw:4,tighten:3,cut:3.6,put-down:2.2;"
    "take-part:1.8,fit-screw:3.2,tighten:4.2,cut:4.4,put-down:1.8,idle:4;"
) * 3
ASSEMBLY = Bench(
    "assembly-bench",
    ("take-part", "fit-screw", "tighten", "cut", "put-down"),
    ("reach-into-press",),
    f"{_SOUND_CYCLES}take-part:2,fit-screw:3.5,cut:4,put-down:2;"
    f"{_SOUND_CYCLES}take-part:2,fit-screw:3.5,tighten:3.5,reach-into-press:2.5,cut:4,put-down:2",
)
SEWING = Bench(
    "sewing-bench",
    ("cutting-cloth", "hemming", "gathering", "inner-wrap-seam"),
    (),
    "cutting-cloth:4,hemming:5,gathering:4,inner-wrap-seam:5;"
    "cutting-cloth:3.4,hemming:5.8,gathering:4.6,inner-wrap-seam:4.4,idle:3",
)
BENCHES = {bench.slug: bench for bench in (ASSEMBLY, SEWING)}


def bench_of(source: str) -> Bench | None:
    return BENCHES.get(source.lower().removeprefix("simulator:").partition("/")[0])


@dataclass(frozen=True)
class Script:
    """It repeats for ever. Steps are numbered on through the repeats, from the one that starts at time zero."""

    bench: Bench
    steps: tuple[tuple[str, float], ...]  # each action with its seconds
    pixels_only: bool = False  # the joints are left to the pose model

    @classmethod
    def parse(cls, source: str) -> "Script":
        if not (bench := bench_of(source)):
            raise InputError("The simulator's benches are: %(known)s.", known=", ".join(BENCHES))
        steps, written = [], source.lower().removesuffix(PIXELS).partition("/")[2].strip("; ")
        for cycle in filter(str.strip, (written or bench.usual_script).split(";")):
            steps += [(IDLE, PAUSE_S), *(_step(text.strip(), bench) for text in cycle.split(","))]
        return cls(bench, tuple(steps), source.lower().endswith(PIXELS))

    @cached_property
    def _starts_s(self) -> list[float]:
        return list(accumulate((seconds for _, seconds in self.steps), initial=0.0))

    @property
    def length_s(self) -> float:
        return self._starts_s[-1]

    def number_at(self, time: float) -> int:
        loop, within_s = divmod(time, self.length_s)
        return int(loop) * len(self.steps) + bisect_right(self._starts_s, within_s) - 1

    def step(self, number: int) -> Segment:
        loop, index = divmod(number, len(self.steps))
        start, end = (loop * self.length_s + self._starts_s[at] for at in (index, index + 1))
        return Segment(start, end, self.steps[index][0])

    def truth(self, start: float, end: float) -> list[Segment]:
        """The work between two times, in seconds from the first."""
        steps = map(self.step, range(self.number_at(start), self.number_at(end) + 1))
        return [
            Segment(round(max(step.start, start) - start, 3), round(min(step.end, end) - start, 3), step.action)
            for step in steps
            if step.action != IDLE and not math.isclose(step.start, end, rel_tol=0, abs_tol=1e-3)
        ]


def _step(text: str, bench: Bench) -> tuple[str, float]:
    found = re.fullmatch(r"([a-z-]+)(?::(\d+(?:\.\d+)?))?", text)
    seconds = float(found[2] or STEP_S) if found else 0
    if not found or found[1] not in {IDLE, *bench.actions} or not SHORTEST_S <= seconds <= LONGEST_S:
        raise InputError(
            "“%(step)s” is no step of this bench. Write one of %(known)s, and perhaps a colon and its seconds.",
            step=text[:50],
            known=", ".join((*bench.actions, IDLE)),
        )
    return found[1], seconds
