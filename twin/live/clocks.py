"""Putting senders' times on the server's clock, which alone judges what is stale."""

import threading
from collections import deque

REMEMBERED_S = 10.0
FEWEST_SAMPLES = 3
MOST_SAMPLES = 200


class SenderClock:
    """How far one sender's clock is behind ours.

    Each request shows the offset plus its own delay, so the smallest recent value is the best estimate. Taking
    each request at its word would make one that was stuck in a queue look fresh.
    """

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque(maxlen=MOST_SAMPLES)
        self._lock = threading.Lock()

    def offset_s(self, sent_at: float, now: float) -> float:
        with self._lock:
            self._samples.append((now, now - sent_at))
            while len(self._samples) > FEWEST_SAMPLES and abs(now - self._samples[0][0]) > REMEMBERED_S:
                self._samples.popleft()
            return min(offset for _, offset in self._samples)
