"""Standing by for the lease, and running the engines and services for as long as it is held."""

import logging
import threading
from collections.abc import Callable

from django.db import connection

from twin.live.failures import contained
from twin.live.leases import new_claim
from twin.live.runner import Runner
from twin.live.sharing import store

logger = logging.getLogger(__name__)

RENEW_EVERY_S = 0.5
STOP_WITHIN_S = 6.0


class Duty:
    """``publish`` is the runner's. ``on_taking_over`` is called each time before the engines start."""

    def __init__(self, publish: Callable[[str, str], None], on_taking_over: Callable[[], None] = lambda: None) -> None:
        self._publish, self._on_taking_over = publish, on_taking_over
        self._claim = new_claim()
        self._runner: Runner | None = None
        self._ending: Runner | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lease", daemon=True)
        self._said_standby = False
        self.reaches_database = False

    @property
    def active(self) -> bool:
        return self._runner is not None

    @property
    def stuck(self) -> bool:
        runner = self._runner or self._ending
        return runner is not None and runner.stuck

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(STOP_WITHIN_S)

    def _run(self) -> None:
        while not self._stopping.is_set():
            reached = False
            with contained("Keeping the lease"):
                self._tend()
                reached = True
            self.reaches_database = reached
            self._stopping.wait(RENEW_EVERY_S)
        with contained("Giving up the lease"):
            self._hand_over()
        connection.close()

    def _tend(self) -> None:
        if self._runner:
            if not self._claim.renew():
                logger.warning("Another engine has taken over; this one stands by")
                self._step_down()
        elif self._claim.take():
            self._on_taking_over()
            store.engine_is_here = True
            self._runner = Runner(self._publish, self._claim.is_sure)
            self._runner.start()
            logger.log(logging.INFO if self._said_standby or store.shared else logging.DEBUG, "This engine is active")
        elif not self._said_standby:
            logger.info("Another engine has the lease on this database; this one stands by")
            self._said_standby = True

    def _step_down(self) -> None:
        """The fence stays up until the last thread has ended."""
        self._ending, self._runner = self._runner, None
        while self._ending and not self._ending.stop():
            pass
        self._ending, store.engine_is_here = None, False
        self._claim.leave()

    def _hand_over(self) -> None:
        """It renews while the threads write what they have left."""
        if self._runner:
            while not self._runner.stop(RENEW_EVERY_S) and self._claim.renew():
                pass
            self._step_down()
