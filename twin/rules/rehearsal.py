"""The live rules run over stored counts: how often would a limit have alarmed?"""

from dataclasses import dataclass

import numpy as np

from twin.plan.limits import Limits, Zone
from twin.rules.findings import Kind
from twin.rules.zones import ZoneJudge, capacity
from vision.arrays import Flags, Floats, Ints

MAX_GAP_S = 2.5  # between samples; a longer gap was unseen


@dataclass(slots=True)
class Episode:
    kind: Kind
    start: float  # when the breach began
    end: float  # when it was last seen
    peak: int  # people


class Rehearsal:
    """Feed it counts in time order, in as many pieces as suits; ``episodes`` are the alarms so far.

    Counts do not tell who stayed, so the longest stay is not judged.
    """

    def __init__(self, zone: Zone, limits: Limits | None = None) -> None:
        self.episodes: list[Episode] = []
        self._judge = ZoneJudge(zone, covered_share=1.0)
        self._limits = limits or zone
        self._open: dict[Kind, Episode] = {}
        self._time: float | None = None

    def feed(self, times: Floats | Ints, counts: Ints, covered: Flags, limits: Limits | None = None) -> None:
        """A negative count means that no camera saw the zone; an uncovered one is a lower bound."""
        if not len(times):
            return
        limits = limits or self._limits
        room = capacity(limits, self._judge.area_m2)
        shares = np.where(counts < 0, 0.0, np.where(covered, 1.0, 0.5))
        crowded = counts > room.people if room else np.zeros(len(counts), bool)
        company = np.clip(counts, 0, 2) * limits.no_lone_working
        # The judge is asked only where its verdict can change: at each end of a run that is alike to the rules.
        changes = (np.diff(crowded) != 0) | (np.diff(company) != 0) | (np.diff(shares) != 0)
        firsts = np.flatnonzero(np.r_[True, changes | (np.diff(times) > MAX_GAP_S)])
        lasts = np.r_[firsts[1:], len(times)] - 1
        runs = (times[firsts], times[lasts], np.maximum.reduceat(counts, firsts), shares[firsts], crowded[firsts])
        for start, end, peak, share, too_many in zip(*(column.tolist() for column in runs), strict=True):
            if self._time is not None and start - self._time > MAX_GAP_S:
                for time in (self._time, start):
                    self._judge.judge(time, 0, 0.0, limits)
            for time in (start, end) if end > start else (start,):
                breaches = self._judge.judge(time, peak, share, limits).breaches
                if breaches or self._open:
                    self._record(time, peak, too_many)
            self._time = end

    def _record(self, time: float, count: int, too_many: bool) -> None:
        held = {condition.kind: condition for condition in self._judge.conditions()}
        self._open = {kind: episode for kind, episode in self._open.items() if kind in held}
        for kind, condition in held.items():
            if kind not in self._open:
                self._open[kind] = Episode(kind, condition.since, time, count)
                self.episodes.append(self._open[kind])
            if count == 1 if kind == "lone_working" else too_many:
                self._open[kind].end, self._open[kind].peak = time, max(self._open[kind].peak, count)
