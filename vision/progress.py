"""Progress bars for commands."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], title: str, **options: Any) -> "tqdm[Item]":
    """Lively on a terminal; in a log, a line now and then, and none for short work."""
    every_s = 0.2 if sys.stderr.isatty() else 30.0
    return tqdm(items, title, mininterval=every_s, maxinterval=every_s, delay=every_s, leave=False, **options)
