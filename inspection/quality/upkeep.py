"""The threads beside the engine that keep inspection going."""

import threading
from collections.abc import Iterator
from itertools import count

from django.utils import timezone

from inspection.quality import archives, line, pictures, uploads
from inspection.quality.models import Product
from inspection.quality.opinions import chase_opinions
from inspection.quality.shelves import media_root
from inspection.quality.watching import show_yields, watch_control
from twin.layout.models import Workshop

DEADLINES_EVERY_S = 0.25
YIELDS_EVERY_S = 3
CONTROL_EVERY = 5  # rounds of yields
TIDY_EVERY = 1200
UPLOADS_EVERY_S = 0.5
UNUSED_EVERY_S = 2.0


def keep_deadlines(stop: threading.Event) -> None:
    for _ in _rounds(stop, DEADLINES_EVERY_S):
        line.give_up_captures(timezone.now())
        chase_opinions(timezone.now())


def keep_watching(stop: threading.Event) -> None:
    for turn in count():
        for workshop in Workshop.objects.filter(products__isnull=False).distinct():
            if turn % CONTROL_EVERY == 0:
                watch_control(workshop)
            show_yields(workshop, timezone.now())
        if turn % TIDY_EVERY == 0:
            line.forget_captures(timezone.now())
            uploads.forget_uploads(timezone.now())
            pictures.clear_removed_workshops(media_root())
            archives.ask_for_archiving()
        if stop.wait(YIELDS_EVERY_S):
            return


def keep_unpacking(stop: threading.Event) -> None:
    for _ in _rounds(stop, UPLOADS_EVERY_S):
        uploads.work_off_uploads(stop)


def _rounds(stop: threading.Event, every_s: float) -> Iterator[None]:
    """They begin with the first product, so a site that inspects nothing pays next to nothing."""
    while not Product.objects.exists():
        if stop.wait(UNUSED_EVERY_S):
            return
    while not stop.wait(every_s):
        yield
