"""Hold and release times."""

MISSED_S = 0.5  # a breach that drops out for less than this pauses its hold; for longer, restarts it
SLACK_S = 1e-3  # recorded times are rounded, so seven frames at 7 fps may fall just short of a second


class Hold:
    """Turns a flickering verdict into a steady one.

    A verdict stands until the next update, so a run of equal verdicts needs only its first and last update.
    """

    __slots__ = ("_held_s", "_last_breach", "_lull_from", "_proof_from", "active", "since")

    def __init__(self, held_since: float | None = None) -> None:
        self.active = held_since is not None
        self.since = held_since  # when the present breach began, held yet or not
        self._held_s = 0.0
        self._last_breach: float | None = None  # the last update's time, if that was a breach
        self._lull_from: float | None = None  # since when no breach has been seen
        self._proof_from: float | None = None  # since when there has certainly been none

    def update(self, time: float, breached: bool | None, hold_s: float, release_s: float) -> bool:
        """Whether the breach is held now. ``None`` means "cannot tell", which never releases it."""
        if self._last_breach is not None:
            self._held_s += max(time - self._last_breach, 0.0)
        if breached:
            self._last_breach, self._lull_from, self._proof_from = time, None, None
            self.since = time if self.since is None else self.since
            self.active = self.active or self._held_s >= hold_s - SLACK_S
        elif self.since is not None:
            self._last_breach = None
            self._lull_from = _earlier(self._lull_from, time)
            self._proof_from = None if breached is None else _earlier(self._proof_from, time)
            quiet_from, wait_s = (self._proof_from, release_s) if self.active else (self._lull_from, MISSED_S)
            if quiet_from is not None and time - quiet_from >= wait_s - SLACK_S:
                self.active, self.since, self._held_s = False, None, 0.0
        return self.active

    def lull_s(self, time: float) -> float:
        """How long ago the breach was last seen."""
        return 0.0 if self._lull_from is None else time - self._lull_from


def _earlier(start: float | None, time: float) -> float:
    return time if start is None else min(start, time)  # min: the clock may be set back
