"""Putting senders' times on the server's clock, which alone judges what is stale."""

import threading
from collections import defaultdict, deque
from typing import NamedTuple

REMEMBERED_S = 10.0
MOST_SAMPLES = 200
STEADY_FOR_S, STEADY_WITHIN_S = 0.5, 1.0
HELD_UP_S = 5.0


class Sample(NamedTuple):
    arrived: float
    sent_at: float
    offset_s: float


class SenderClock:
    """How far one sender's clock is behind ours.

    Each request shows the offset plus its own delay, so the smallest recent value is the best estimate. Taking
    each request at its word would make one that was stuck in a queue look fresh. Nothing is forgotten until requests
    agree with each other, which those that a broken network lets go all at once do not.
    """

    def __init__(self) -> None:
        self._samples: deque[Sample] = deque(maxlen=MOST_SAMPLES)
        self._lock = threading.Lock()

    def offset_s(self, sent_at: float, now: float) -> float:
        with self._lock:
            self._samples.append(newest := Sample(now, sent_at, now - sent_at))
            if self._steady(newest):  # what claims to be sent later than this is from before the clock was set back
                kept = (s for s in self._samples if abs(now - s.arrived) <= REMEMBERED_S and s.sent_at <= sent_at)
                self._samples = deque(kept, MOST_SAMPLES)
            return min(sample.offset_s for sample in self._samples)

    def _steady(self, newest: Sample) -> bool:
        for sample in reversed(self._samples):
            if abs(sample.offset_s - newest.offset_s) > STEADY_WITHIN_S:
                return False
            if abs(newest.arrived - sample.arrived) >= STEADY_FOR_S:
                return True
        return False


_seldom: defaultdict[str, SenderClock] = defaultdict(SenderClock)


def seems_held_up(sender: str, sent_at: float, now: float) -> bool:
    """For one who sends seldom, and can send again: the next try shows whether it was that, or its clock was set."""
    return now - sent_at - _seldom[sender].offset_s(sent_at, now) > HELD_UP_S
