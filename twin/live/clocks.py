"""Putting senders' times on the server's clock, which alone judges what is stale."""

import threading
from collections import deque
from itertools import takewhile

REMEMBERED_S = 10.0
FEWEST_SAMPLES = 3
MOST_SAMPLES = 200
SET_BACK_AFTER_S = 1.0


class SenderClock:
    """How far one sender's clock is behind ours.

    Each request shows the offset plus its own delay, so the smallest recent value is the best estimate. Taking
    each request at its word would make one that was stuck in a queue look fresh. A stuck request is
    overtaken by later ones; when all that come for a second are from before an earlier one, the clock was set back.
    """

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque(maxlen=MOST_SAMPLES)
        self._lock = threading.Lock()

    def offset_s(self, sent_at: float, now: float) -> float:
        with self._lock:
            self._samples.append((now, now - sent_at))
            while len(self._samples) > FEWEST_SAMPLES and abs(now - self._samples[0][0]) > REMEMBERED_S:
                self._samples.popleft()
            since = list(takewhile(lambda sample: sample[0] - sample[1] <= sent_at + 1e-3, reversed(self._samples)))
            if len(since) < len(self._samples) and now - since[-1][0] >= SET_BACK_AFTER_S:
                self._samples = deque(reversed(since), MOST_SAMPLES)
            return min(offset for _, offset in self._samples)
