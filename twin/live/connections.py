"""What sets this process's connections to PostgreSQL apart. ``twin.live.postgresql`` acts on it."""

import threading
import uuid
from dataclasses import dataclass

IDENTITY = f"twin-{uuid.uuid4().hex}"  # as the lease and pg_stat_activity name this process


@dataclass
class Fence:
    armed: bool = False  # this process runs the engines, so it may connect only while the lease is its own
    tripped: bool = False


class Borrowing(threading.local):
    from_pool = False


fence, borrowing = Fence(), Borrowing()


def use_pool() -> None:
    """For a thread that answers requests. Others keep a connection each, and never wait for the pool."""
    borrowing.from_pool = True
