"""Actions checked against a procedure. It has no clock and no database: time is passed in, and findings come out."""

from collections.abc import Container, Iterator

from twin.workstations.procedures import Procedure
from twin.workstations.work import Begun, Deviated, Done, Ended, Finding, Standing, Tally, Work

SETTLE_S = 3.0  # a cycle stays open this long after its last step, which may only have been interrupted
EMPTY_S = 10.0  # with nobody seen for longer, the view may be at fault: a camera that is turned away shows no fault
ABANDON_S = 3600.0  # beyond the longest pause


class Checker:
    def __init__(self, procedure: Procedure, standing: Standing | None = None, untaught: Container[str] = ()) -> None:
        """``untaught`` are actions that the recogniser cannot report. Their steps are unseen, never skipped."""
        self.steps = tuple(
            step.model_copy(update={"optional": True}) if step.action in untaught else step for step in procedure.steps
        )
        self.procedure = procedure.model_copy(update={"steps": self.steps})
        self._untaught = [step.action in untaught and not step.optional for step in procedure.steps]
        self.standing = standing or Standing()
        self._found: list[Finding] = []

    @property
    def mid_cycle(self) -> bool:
        work = self.standing.work
        return work is not None and (self.standing.doing is not None or not self._is_finished(work))

    def take_findings(self) -> list[Finding]:
        found, self._found = self._found, []
        return found

    def begin(self, action: str, time: float) -> None:
        """An action that is neither a step nor forbidden is let be."""
        if action in self.procedure.forbidden:
            self._found.append(Deviated("forbidden", action, time))
        if not (places := self.procedure.places_of(action)):
            return
        standing = self.standing
        self.end(standing.doing, time)
        self.wait(time)
        if (place := self._place_in(standing.work, places) if standing.work else None) is None:
            if self._is_afterthought(action, places[0]):
                return
            self._close(time)
            tallies = [Tally(unseen=untaught) for untaught in self._untaught]
            standing.work, place = Work(start=time, end=time, tallies=tallies, gaps=any(self._untaught)), places[0]
            self._found.append(Begun(time))
        assert standing.work
        self._enter(standing.work, place, time)
        standing.doing, standing.since, standing.last = action, time, action
        standing.lost &= len(places) > 1

    def end(self, action: str | None, time: float) -> None:
        work = self.standing.work
        if work and action is not None and action == self.standing.doing:
            self._count(work, time)
            self.standing.doing = None
            self._found.append(Done(work.place, work.end, work.spell_s))

    def lose_sight(self) -> None:
        """From the last time given until the next action begins, anything may have happened."""
        standing, work = self.standing, self.standing.work
        if work and not self.mid_cycle and not self._may_go_on(work):
            self._close(work.end)
        elif work:
            work.gaps = work.tallies[work.place].unseen = True
            work.spell_s = 0.0
        standing.doing, standing.lost = None, True

    def see_bench(self, time: float, *, empty: bool, tells_presence: bool = True) -> None:
        standing = self.standing
        standing.tells_presence = tells_presence
        if not empty or standing.empty_since is None:
            standing.empty_since = time if empty else None
        elif time - standing.empty_since > EMPTY_S:
            self.lose_sight()

    def wait(self, time: float) -> None:
        """Time has passed with no action begun or ended."""
        if (work := self.standing.work) is None:
            return
        if self.standing.doing:
            self._count(work, time)
            return
        idle_s, longest_s = time - work.end, self.procedure.longest_pause_s
        if self._is_finished(work):
            patient = self._may_go_on(work) or any(tally.owed for tally in work.tallies)
            if idle_s > ((longest_s or ABANDON_S) if patient else SETTLE_S):
                self._close(time)
        elif idle_s > (longest_s or ABANDON_S) and not (self.standing.tells_presence or self.standing.lost):
            self.lose_sight()
        elif idle_s > (longest_s or 0) + ABANDON_S:
            self._close(time)
        elif longest_s and idle_s > longest_s and not work.waiting and not self.standing.lost:
            work.waiting = True
            self._miss(work, next(self._lacking(work, work.place, len(self.steps))), time)

    def stop(self) -> None:
        """End the cycle without blame, as when the procedure is changed."""
        self.lose_sight()
        if self.standing.work:
            self._close(self.standing.work.end)

    def _place_in(self, work: Work, places: list[int]) -> int | None:
        """The step of this cycle that an action most likely is; None when it begins another cycle."""
        here, count = work.place, len(self.steps)
        if here in places and work.tallies[here].times < self.steps[here].most_times:
            return here
        ahead = next((place for place in places if place > here), None)
        if ahead is not None and self.procedure.may_leave_out(here + 1, ahead):
            return ahead
        finished, opens = self._is_finished(work), self.procedure.may_leave_out(0, places[0])
        if here in places and not (finished and opens):
            return here
        owed = next((place for place in places if place < here and work.tallies[place].owed), None)
        if owed is not None and not (finished and opens) and not self.standing.lost:
            return owed
        if ahead is not None:
            left = sum(1 for _ in self._lacking(work, here + 1, count))
            return None if opens and not left else ahead
        return None if finished or opens or self.standing.lost else places[-1]

    def _is_afterthought(self, action: str, place: int) -> bool:
        """The last step taken up again is no new cycle with every other step left out."""
        standing = self.standing
        return (
            not (standing.work or standing.lost or self.procedure.may_leave_out(0, place)) and action == standing.last
        )

    def _enter(self, work: Work, place: int, time: float) -> None:
        step, tally, lost = self.steps[place], work.tallies[place], self.standing.lost
        if place != work.place or step.repeats:
            self._leave(work, time)
            work.spell_s, work.overran = 0.0, False
            tally.times += 1
        for missing in list(self._lacking(work, max(work.place, 0), place)):
            self._miss(work, missing, time)
        if place < work.place:
            self._found.append(Deviated("order", step.action, time, place, amends=tally.owed))
        elif tally.owed:
            pause = (time - work.end, self.procedure.longest_pause_s)
            self._found.append(Deviated("pause", step.action, time, place, *pause, amends=True))
        elif step.repeats and tally.times == step.most_times + 1 and not (lost or tally.unseen):
            self._found.append(Deviated("extra", step.action, time, place, tally.times, step.most_times))
        tally.owed, tally.unseen = False, tally.unseen or (lost and work.gaps)
        tally.excused |= lost
        work.place, work.end, work.waiting = place, max(work.end, time), False

    def _leave(self, work: Work, time: float) -> None:
        step, tally = self.steps[work.place], work.tallies[work.place]
        if tally.times and not (tally.excused or tally.unseen) and work.spell_s < (step.least_s or 0):
            self._found.append(Deviated("short", step.action, time, work.place, work.spell_s, step.least_s))

    def _count(self, work: Work, time: float) -> None:
        """An action's end is known only a little later, so time that was counted may have to be given back."""
        step, tally = self.steps[work.place], work.tallies[work.place]
        passed_s = max(time - self.standing.since, -work.spell_s)
        work.spell_s += passed_s
        tally.seconds += passed_s
        work.end = self.standing.since = self.standing.since + passed_s
        if step.most_s and work.spell_s > step.most_s and not (work.overran or self.standing.lost):
            work.overran = True
            self._found.append(Deviated("overlong", step.action, time, work.place, work.spell_s, step.most_s))

    def _close(self, time: float) -> None:
        if work := self.standing.work:
            self._leave(work, time)
            for missing in list(self._lacking(work, work.place, len(self.steps))):
                self._miss(work, missing, time)
            self._found.append(Ended(work))
            self.standing.work = None

    def _miss(self, work: Work, place: int, time: float) -> None:
        step, tally = self.steps[place], work.tallies[place]
        if self.standing.lost or tally.excused:
            work.gaps = tally.unseen = True
        elif not tally.owed:
            tally.owed = True
            found = Deviated("few", step.action, time, place, tally.times, step.least_times)
            self._found.append(found if tally.times else Deviated("skipped", step.action, time, place))

    def _lacking(self, work: Work, start: int, stop: int) -> Iterator[int]:
        """The steps in this range that still have to be done, or done more often."""
        for place in range(start, stop):
            step, tally = self.steps[place], work.tallies[place]
            if tally.times < step.least_times and not tally.unseen and (tally.times or not step.optional):
                yield place

    def _may_go_on(self, work: Work) -> bool:
        return work.place < len(self.steps) - 1 or work.tallies[-1].times < self.steps[-1].most_times

    def _is_finished(self, work: Work) -> bool:
        return next(self._lacking(work, work.place, len(self.steps)), None) is None
