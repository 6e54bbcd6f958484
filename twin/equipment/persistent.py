"""A thread that keeps up one connection, whatever befalls it.

It never touches the database, where a long write could make a signal late.
"""

import logging
import threading
import time

from vision.errors import InputError

RETRY_S = 0.5

logger = logging.getLogger(__name__)


class Persistent(threading.Thread):
    def __init__(self, name: str) -> None:
        super().__init__(name=name, daemon=True)
        self.dismissed = threading.Event()
        self.problem: InputError | None = None
        self.down_since: float | None = time.monotonic()

    def run(self) -> None:
        while not self.dismissed.is_set():
            try:
                self.work()
                self.problem = self.down_since = None
            except Exception as error:
                self._note(error)
                self.lose()
                self.dismissed.wait(RETRY_S)
        self.leave()

    def work(self) -> None:
        """One short round, connecting first if need be."""
        raise NotImplementedError

    def lose(self) -> None:
        """Forget what was heard."""
        raise NotImplementedError

    def leave(self) -> None:
        raise NotImplementedError

    def _note(self, error: Exception) -> None:
        unexpected = InputError("The link failed unexpectedly (%(cause)s).", cause=type(error).__name__)
        problem = error if isinstance(error, InputError) else unexpected
        if str(problem) != str(self.problem):
            logger.warning("%s: %s", self.name, problem, exc_info=problem is unexpected)
        self.problem, self.down_since = problem, self.down_since or time.monotonic()
