"""Child processes that are restarted when they die, and that never outlive their supervisor."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence

logger = logging.getLogger(__name__)

SUPERVISED = "TWIN_SUPERVISED"
FIRST_DELAY_S = 0.25
LONGEST_DELAY_S = 10.0
STEADY_AFTER_S = 30.0
STOP_GRACE_S = 8.0
ORPHAN_GRACE_S = 2.0


class Child:
    """One ``workshop-twin`` command, kept running by calls to ``tend``."""

    def __init__(self, name: str, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        self.name = name
        self.arguments = arguments
        self.environment = environment
        self.process: subprocess.Popen[bytes] | None = None
        self.start_at = 0.0
        self.delay_s = FIRST_DELAY_S

    def tend(self, now: float) -> None:
        """Start the process when it is due, waiting longer each time that it dies young."""
        if self.process is None:
            if now >= self.start_at:
                self._start(now)
        elif (status := self.status) is not None:
            if now - self.start_at > STEADY_AFTER_S:
                self.delay_s = FIRST_DELAY_S
            logger.error("The %s process ended with status %s; starting it again", self.name, status)
            self.process.communicate()
            self.process = None
            self.start_at = now + self.delay_s
            self.delay_s = min(self.delay_s * 2, LONGEST_DELAY_S)

    @property
    def status(self) -> int | None:
        """The exit status of a process that has ended and has not yet been tended."""
        return self.process.poll() if self.process else None

    def kill(self) -> None:
        if self.process:
            self.process.kill()

    def terminate(self) -> None:
        if self.process:
            self.process.terminate()

    def join(self) -> None:
        """Wait for a process that has been told to end, and kill it if it will not."""
        if self.process is None:
            return
        try:
            self.process.wait(STOP_GRACE_S)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.process.communicate()

    def _start(self, now: float) -> None:
        self.start_at = now
        self.process = spawn(self.name, self.arguments, self.environment)


def stop(*children: Child) -> None:
    for child in children:
        child.terminate()
    for child in children:
        child.join()


def spawn(command: str, arguments: Sequence[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Start a ``workshop-twin`` command that ends when this process does."""
    return subprocess.Popen(
        [sys.executable, "-m", "workshop_twin", command, *arguments],
        env={**os.environ, **environment, SUPERVISED: "1"},
        stdin=subprocess.PIPE,  # never written: it closes when the supervisor dies, however it dies
        start_new_session=True,  # Ctrl-C reaches the supervisor alone, which stops the children in order
    )


def exit_within(seconds: float, status: int = 0) -> None:
    """Python waits for every pool's threads as it exits, and one that waits for a stopped event loop never ends."""
    deadline = threading.Timer(seconds, os._exit, [status])
    deadline.daemon = True
    deadline.start()


def exit_with_supervisor() -> None:
    """In a supervised process, exit as soon as the supervisor is gone."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        exit_within(ORPHAN_GRACE_S, 1)

    if os.environ.pop(SUPERVISED, None):
        threading.Thread(target=watch, name="supervisor-watch", daemon=True).start()
