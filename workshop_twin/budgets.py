"""A command's ``--minutes``, with a progress bar."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from vision.errors import InputError
from vision.progress import progress
from vision.training.budget import Budget, Status

LONGEST_START_S = 60.0
EXIT_S = 3.0


@contextmanager
def budget_of(minutes: float) -> Iterator[Budget]:
    """The time is all told, so starting the program and leaving it count too."""
    if not 0 < minutes <= 100_000:
        raise InputError("--minutes must be above zero.")
    start_s = min(LONGEST_START_S, max(0.0, time.time() - psutil.Process().create_time()))
    with progress(range(100), "Reading", bar_format="{l_bar}{bar}| {remaining} left{postfix}") as bar:

        def show(now: Status) -> None:
            bar.set_description_str(now.stage.capitalize(), refresh=False)
            bar.set_postfix_str("" if now.loss is None else f"step {now.step}, loss {now.loss:.3f}", refresh=False)
            bar.update(100 * now.share - bar.n)

        yield Budget(minutes * 60 - start_s - EXIT_S, show)
