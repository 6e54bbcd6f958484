"""Processes that start together take turns."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from filelock import FileLock

from vision.home import make_home


@contextmanager
def one_at_a_time(name: str) -> Iterator[None]:
    """Among all that use this database. It may be nested."""
    if connection.vendor == "sqlite":
        with FileLock(make_home(settings.TWIN_HOME) / f"{name}.lock", is_singleton=True):
            yield
        return
    key = zlib.crc32(f"workshop-twin {name}".encode())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [key])
        try:
            yield
        finally:
            if not cursor.connection.closed:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
