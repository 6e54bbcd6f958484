"""The shifts as they were worked: each moment by the calendar that was in force then."""

import datetime as dt
import math
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from pydantic import BaseModel

from twin.history.recording import HOUR_S
from twin.layout.models import PlanVersion, Workshop
from twin.plan.shifts import Shift
from twin.plan.workshop import Plan
from twin.rules.shifts import DAY, ShiftSpan, shift_spans

DRAFT_S = HOUR_S  # a calendar is entered shift by shift, so one that stood for less than this was only a step
LONGEST_S = DAY.total_seconds() + HOUR_S  # of one working


class _Hours(BaseModel):
    """The part of a plan that says when shifts run."""

    shifts: tuple[Shift, ...] = ()
    holidays: tuple[dt.date, ...] = ()


class Calendar:
    """The first calendar also stands for the time before it, so that figures from before it have shifts too."""

    def __init__(self, workshop: Workshop) -> None:
        self.zone = workshop.tzinfo
        versions = list(workshop.versions.values_list("valid_from", "digest"))
        hours = _hours_of(frozenset(digest for _, digest in versions))
        changes = [next(run) for _, run in groupby(versions, key=lambda version: hours[version[1]])]
        times = [since.timestamp() for since, _ in changes]
        self._eras: list[tuple[float, float, Plan]] = []
        since = -math.inf
        for (_, digest), start, until in zip(changes, times, [*times[1:], math.inf], strict=True):
            if until - start >= DRAFT_S and (self._eras or hours[digest].shifts):
                self._eras.append((since, until, workshop.plan.model_copy(update=dict(hours[digest]))))
                since = until
        self._present = {shift.slug: shift.name for shift in workshop.plan.shifts}

    def names(self, start: float = -math.inf, end: float = math.inf) -> dict[str, str]:
        """Today's shifts, then those that a period's calendars had besides."""
        plans = (plan for since, until, plan in self._eras if since < end and start < until)
        return self._present | {shift.slug: shift.name for plan in plans for shift in plan.shifts} | self._present

    def spans(self, start: float, end: float) -> list[ShiftSpan]:
        """The whole spans that overlap a period, in order. One that went on through a change is still one."""
        found: dict[tuple[str, dt.date], ShiftSpan] = {}
        for since, until, plan in self._eras:
            first, last = max(since, start - LONGEST_S), min(until, end + LONGEST_S)
            for span in shift_spans(plan, first, last) if first < last else ():
                key = span.shift.slug, span.day
                begun = found[key].start if key in found else max(span.start, since)
                if key not in found or span.start <= found[key].end == since:
                    found[key] = replace(span, start=begun, end=min(span.end, until))
        return sorted((s for s in found.values() if s.start < end and start < s.end), key=lambda span: span.start)


@lru_cache(maxsize=16)
def _hours_of(digests: frozenset[str]) -> dict[str, _Hours]:
    documents = PlanVersion.objects.filter(digest__in=digests).values_list("digest", "document")
    return {digest: _Hours.model_validate_json(document) for digest, document in documents.iterator(20)}
