"""A period's tally and alarms, read once and then summed over any of its parts."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from statistics import median
from typing import NamedTuple

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast
from typing_extensions import TypedDict

from twin.alarms.models import ZONE_KINDS, Kind
from twin.history import rollups
from twin.history.periods import Span, moment
from twin.history.reading import read_tally
from twin.history.recording import PEAKS, SITE, STAY_CLASSES, SUMS
from twin.layout.models import Workshop
from vision.arrays import Ints

STAY_SUMS = ("stay_s", *STAY_CLASSES)


class Figures(TypedDict):
    """What is known of a zone, or of the whole floor, over some time. Null is unknown."""

    period_s: int  # as far as it has passed
    counted_s: int  # with a camera on it
    covered_s: int  # in full view; counts at other times are lower bounds
    mean_people: float | None
    peak_people: int | None
    over_s: int | None
    alone_s: int | None
    stays: int | None
    stays_by_length: list[int]  # under 1, 5, 15 and 60 minutes, and longer
    mean_stay_s: float | None
    longest_stay_s: int | None
    alarms: int
    false_alarms: int
    unacknowledged: int
    median_acknowledge_s: float | None
    longest_acknowledge_s: float | None


class Crossings(TypedDict):
    forward: int | None
    backward: int | None


class _Alarm(NamedTuple):
    opened: float
    zone: str | None  # None for a crowd, which can be anywhere
    wait_s: float | None
    false: bool


class Totals:
    def __init__(self, period_s: int, names: dict[str, int], totals: Ints, alarms: list[_Alarm]) -> None:
        self._period_s, self._names, self._totals = period_s, names, totals
        self._alarms: dict[str | None, list[_Alarm]] = defaultdict(list, {SITE: alarms})
        for alarm in alarms:
            self._alarms[alarm.zone].append(alarm)

    def zone(self, slug: str) -> Figures:
        """``SITE`` gives the whole floor, with the stays and alarms of all its zones."""
        sums, alarms = self._named(slug), self._alarms[slug]
        if slug == SITE:
            sums |= {name: int(self._totals[SUMS.index(name)].sum()) for name in STAY_SUMS}
            sums["longest_stay_s"] = int(self._totals[len(SUMS) + PEAKS.index("longest_stay_s")].max())
        seen, lengths = sums["counted_s"] > 0, [sums[name] for name in STAY_CLASSES]
        stays, waits_s = sum(lengths), [alarm.wait_s for alarm in alarms if alarm.wait_s is not None]
        return Figures(
            period_s=max(self._period_s, sums["counted_s"]),
            counted_s=sums["counted_s"],
            covered_s=sums["covered_s"],
            mean_people=round(sums["person_s"] / sums["counted_s"], 2) if seen else None,
            peak_people=sums["peak"] if seen else None,
            over_s=sums["over_s"] if seen else None,
            alone_s=sums["under_s"] if seen else None,
            stays=stays if seen or stays else None,
            stays_by_length=lengths,
            mean_stay_s=round(sums["stay_s"] / stays, 1) if stays else None,
            longest_stay_s=sums["longest_stay_s"] if stays else None,
            alarms=len(alarms),
            false_alarms=sum(alarm.false for alarm in alarms),
            unacknowledged=len(alarms) - len(waits_s),
            median_acknowledge_s=round(median(waits_s), 1) if waits_s else None,
            longest_acknowledge_s=round(max(waits_s), 1) if waits_s else None,
        )

    def line(self, slug: str) -> Crossings:
        if not self._named(SITE)["counted_s"]:
            return Crossings(forward=None, backward=None)
        sums = self._named(slug)
        return Crossings(forward=sums["forward"], backward=sums["backward"])

    def _named(self, name: str) -> dict[str, int]:
        return dict(zip((*SUMS, *PEAKS), self._totals[:, self._names.get(name, -1)].tolist(), strict=True))


class Ledger:
    def __init__(self, workshop: Workshop, parts: Iterable[Span], now: float) -> None:
        """``parts`` are all the spans that will be asked for, or whose overlaps will; they end on whole minutes."""
        self._cuts, self._now = sorted({cut for span in parts for cut in span}), math.floor(now)
        tally = read_tally(workshop, self._cuts)
        rows = tally["tally"]
        used = np.flatnonzero(np.bincount(rows[1], minlength=1))
        self._names = {tally.names[number]: column for column, number in enumerate(used.tolist())}
        width = len(used) + 1  # the last column stays empty, for names with no history
        groups = np.searchsorted(self._cuts, rows[0], side="right") * width + np.searchsorted(used, rows[1])
        totals = rollups.combine(rows[2:], groups, (len(self._cuts) + 1) * width)
        self._totals = totals.reshape(len(totals), -1, width)[:, 1:-1]  # without what lies before and after the cuts
        self._alarms = _read_alarms(workshop, Span(self._cuts[0], self._cuts[-1]))
        self._opened = [alarm.opened for alarm in self._alarms]

    def names_with(self, *figures: str) -> list[str]:
        """The zones or lines that have any of these sums in the period."""
        found = self._totals[[SUMS.index(figure) for figure in figures]].sum(axis=(0, 1))
        return [name for name, column in self._names.items() if found[column] and name != SITE]

    def over(self, spans: Sequence[Span]) -> Totals:
        pieces = [piece for span in spans for piece in range(*(bisect_left(self._cuts, cut) for cut in span))]
        chosen = self._totals[:, pieces]
        totals = np.vstack([chosen[: len(SUMS)].sum(axis=1), chosen[len(SUMS) :].max(axis=1, initial=0)])
        alarms = [a for span in spans for a in self._alarms[slice(*(bisect_left(self._opened, cut) for cut in span))]]
        period_s = sum(max(min(span.end, self._now) - span.start, 0) for span in spans)
        return Totals(period_s, self._names, totals, alarms)


def _read_alarms(workshop: Workshop, period: Span) -> list[_Alarm]:
    """Those of breached limits, not of failed cameras."""
    alarms = workshop.alarms.filter(
        kind__in=[*ZONE_KINDS, Kind.CROWD], opened__gte=moment(period.start), opened__lt=moment(period.end)
    )
    # As text, because making thousands of datetimes in Django's way takes longer than the rest of a report.
    times = [Cast(field, TextField()) for field in ("opened", "acknowledged")]
    found = []
    for opened, seen, kind, subject, false in alarms.order_by("opened").values_list(
        *times, "kind", "subject", "false_alarm"
    ):
        start = datetime.fromisoformat(opened)
        wait_s = None if seen is None else max((datetime.fromisoformat(seen) - start).total_seconds(), 0.0)
        zone = subject if kind in ZONE_KINDS else None
        found.append(_Alarm((start if start.tzinfo else start.replace(tzinfo=UTC)).timestamp(), zone, wait_s, false))
    return found
