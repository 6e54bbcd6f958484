"""A thread that does the slow part of each workshop's work, so that no engine waits for the database."""

import threading
from collections.abc import Callable

from twin.live.failures import contained

ROUND_S = 0.5  # also how soon an acknowledgement or a shelf reaches the screens


class Clerk:
    def __init__(self, duty: str) -> None:
        self._duty = duty
        self.jobs: dict[int, Callable[[], None]] = {}  # by workshop
        self.on_duty = False  # otherwise, as when an engine is stepped by hand, each does its own writing
        self._woken = threading.Event()

    def wake(self) -> None:
        self._woken.set()

    def serve(self, stop: threading.Event) -> None:
        self.on_duty = True
        try:
            while not stop.is_set():
                self._woken.wait(ROUND_S)
                self._woken.clear()
                for job in list(self.jobs.values()):
                    with contained(self._duty):
                        job()
        finally:
            self.on_duty = False


clerk = Clerk("Storing alarms")
