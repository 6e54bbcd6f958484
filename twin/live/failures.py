"""Keeping one part's failure from stopping the rest."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseFailure
from django.db import connection

logger = logging.getLogger(__name__)

LOG_EVERY_S = 60.0

_logged_at: dict[tuple[str, type], float] = {}


@contextmanager
def contained(part: str) -> Iterator[None]:
    """Log what the block raises, at most once a minute, and carry on."""
    try:
        yield
    except Exception as error:
        now, key = time.monotonic(), (part, type(error))
        if now - _logged_at.get(key, -LOG_EVERY_S) >= LOG_EVERY_S:
            _logged_at[key] = now
            logger.exception("%s failed", part)
        if isinstance(error, DatabaseFailure) and not connection.in_atomic_block:
            connection.close()  # the next query connects afresh
