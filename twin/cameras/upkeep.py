"""Chores beside the engine: first reference pictures, and uploads that nobody uses."""

import math
import threading
import time

from django.db import close_old_connections

from twin.cameras.stills import adopt_references
from twin.cameras.videos import sweep_videos

ADOPT_EVERY_S = 10.0
SWEEP_EVERY_S = 3600.0


def keep_up(stop: threading.Event) -> None:
    swept = -math.inf
    while not stop.wait(ADOPT_EVERY_S):
        close_old_connections()
        adopt_references()
        if time.monotonic() - swept > SWEEP_EVERY_S:
            swept = time.monotonic()
            sweep_videos()
