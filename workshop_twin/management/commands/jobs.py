import gc
import logging
import time
from argparse import ArgumentParser
from typing import Any

from twin.jobs.claims import claim, perform
from twin.jobs.models import Queue
from workshop_twin.command import TwinCommand

logger = logging.getLogger(__name__)

LOOK_EVERY_S = 0.1
COLLECT_AFTER_OBJECTS = 5000


class Command(TwinCommand):
    help = "The process in which a worker runs its jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--holder", required=True)
        parser.add_argument("--linger", type=float, default=0, metavar="S")

    def handle(self, *args: Any, queue: str, holder: str, linger: float, **options: Any) -> None:
        gc.freeze()
        gc.set_threshold(COLLECT_AFTER_OBJECTS)
        leave_at = time.monotonic() + linger
        while (job := claim(queue, holder)) or time.monotonic() < leave_at:
            if job is None:
                time.sleep(LOOK_EVERY_S)
                continue
            try:
                perform(job)
            except Exception:
                logger.exception("The job %s failed", job.function)
            leave_at = time.monotonic() + linger
