"""One workstation's events, checked and written down. Use it within a transaction that has locked the bench."""

from functools import cached_property

from twin.alarms.models import STEP_KINDS
from twin.alarms.raising import close_alarms
from twin.workstations.checker import Checker
from twin.workstations.deviations import note_deviation
from twin.workstations.messages import tell_gesture, tell_step
from twin.workstations.models import Bench, Cycle, Outcome, Span
from twin.workstations.procedures import Procedure
from twin.workstations.taught import taught, untaught_steps
from twin.workstations.work import Begun, Deviated, Done, Ended, Standing, Work, step_records
from vision.actions.segments import IDLE

ENDS_KNOWN_S = 0.7  # an action's end is reported at most this late, so until then it may be over already


class Ledger:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.procedure, self.taught = bench, bench.procedure, taught(bench)
        standing = Standing.model_validate(bench.standing)
        self.checker = Checker(self.procedure, standing, untaught_steps(bench, self.taught))
        self._open = {(span.kind, span.name): span for span in bench.spans.filter(open=True)}

    @cached_property
    def cycle(self) -> Cycle | None:
        return self.bench.cycles.filter(end=None).first()

    def doing(self) -> list[str]:
        return list(dict.fromkeys(name for kind, name in sorted(self._open) if kind != Span.Kind.SEEN))

    def see(self, time: float) -> None:
        if self.taught:
            self._open_span(Span.Kind.SEEN, "", time)

    def lose_sight(self, time: float, known: float) -> None:
        for kind, name in list(self._open):
            self._close_span(kind, name, time, known, cut_short=True)
        self.checker.lose_sight()

    def begin(self, kind: str, name: str, time: float, known: float, confidence: float) -> None:
        if (kind, name) == (Span.Kind.ACTION, IDLE):
            return
        self.see(time)
        if kind + "s" == self.procedure.follows or name in self.procedure.forbidden:
            self.checker.begin(name, time)
            self._write_findings()
        if (span := self._open_span(kind, name, time, confidence)) and kind == Span.Kind.GESTURE:
            tell_gesture(self.bench, self._part(), span, known)

    def go_on(self, name: str, time: float, confidence: float) -> None:
        """An action whose start was not heard of still belongs on the timeline."""
        if name != IDLE:
            self._open_span(Span.Kind.ACTION, name, time, confidence)

    def end(self, kind: str, name: str, time: float, known: float, confidence: float) -> None:
        if span := self._open.get((kind, name)):
            span.confidence = confidence
            self._close_span(kind, name, time, known)
        if kind + "s" == self.procedure.follows:
            self.checker.end(name, time)
            self._write_findings()

    def reach(self, time: float) -> None:
        """All that happened until this time has been told."""
        Span.objects.filter(pk__in=[span.pk for span in self._open.values() if span.end < time]).update(end=time)
        self.checker.wait(time - ENDS_KNOWN_S)
        self.bench.checked = max(self.bench.checked, time)

    def stop(self, now: float) -> None:
        self.lose_sight(self.bench.checked, now)
        self.checker.stop()

    def save(self) -> None:
        self._write_findings()
        self.bench.standing = self.checker.standing.model_dump(mode="json")
        self.bench.save()

    def _part(self) -> str:
        return self.cycle.part if self.cycle else self.bench.part

    def _open_span(self, kind: str, name: str, time: float, confidence: float = 1) -> Span | None:
        if (kind, name) in self._open:
            return None
        span = self.bench.spans.create(kind=kind, name=name, start=time, end=time, confidence=confidence)
        self._open[kind, name] = span
        return span

    def _close_span(self, kind: str, name: str, time: float, known: float, *, cut_short: bool = False) -> None:
        span = self._open.pop((kind, name))
        span.end, span.open = max(span.start, time), False
        span.save()
        if kind == Span.Kind.GESTURE:
            tell_gesture(self.bench, self._part(), span, known, cut_short=cut_short)

    def _write_findings(self) -> None:
        bench = self.bench
        for finding in self.checker.take_findings():
            match finding:
                case Begun(time):
                    self.cycle, bench.part = bench.cycles.create(start=time, part=bench.part), ""
                case Deviated():
                    note_deviation(bench, self.cycle, finding)
                case Done(place) if self.cycle:
                    tell_step(bench, self.cycle, self.procedure.steps[place].action, finding)
                case Ended(work) if self.cycle:
                    self._finish(self.cycle, work)
                    self.cycle = None

    def _finish(self, cycle: Cycle, work: Work) -> None:
        conclude(cycle, self.procedure, work, deviated=cycle.deviations.exists())
        cycle.part = cycle.part or numbered_part(self.bench, cycle)
        cycle.save()
        if cycle.outcome == Outcome.COMPLETE:
            close_alarms(self.bench.workshop, STEP_KINDS, self.bench.slug)


def conclude(cycle: Cycle, procedure: Procedure, work: Work, *, deviated: bool) -> None:
    cycle.end = work.end
    cycle.steps = [record.model_dump() for record in step_records(procedure, work, over=True)]
    cycle.outcome = Outcome.DEVIATED if deviated else Outcome.UNKNOWN if work.gaps else Outcome.COMPLETE


def numbered_part(bench: Bench, cycle: Cycle) -> str:
    return bench.part_prefix and f"{bench.part_prefix}{cycle.pk:06d}"
