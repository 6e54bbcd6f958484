"""The edge model in the server's own process, for pictures that come to it directly."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import APIException

from inspection.quality.models import Product
from twin.registry.models import Version
from twin.registry.store import folder_of
from twin.registry.versions import live_version
from vision.arrays import Image
from vision.cores import usable_cores
from vision.errors import InputError
from vision.inspection.inspector import Inspector
from vision.inspection.results import Result

LARGE_BYTES = 256 * 2**10
LONGEST_WAIT_S = 120

# A core is left for watching people. Plates queue apart, so that one never holds up a line's small pictures.
_small_turns, _large_turns = threading.Semaphore(max(1, usable_cores() - 1)), threading.Semaphore(1)


class Busy(APIException):
    status_code = 503
    default_detail = _("Too many pictures are waiting to be inspected. Send this one again shortly.")
    wait = 5  # the Retry-After header


@contextmanager
def turn(size_bytes: int) -> Iterator[None]:
    """Bounds the processor time and the memory that pictures take at once."""
    turns = _large_turns if size_bytes > LARGE_BYTES else _small_turns
    if not turns.acquire(timeout=LONGEST_WAIT_S):
        raise Busy
    try:
        yield
    finally:
        turns.release()


@lru_cache(maxsize=8)
def inspector_in(folder: Path) -> Inspector:
    """A stored folder never changes."""
    return Inspector(folder)


def model_of(product: Product) -> Version:
    if (version := live_version(product.slot)) is None:
        raise InputError("“%(product)s” has no inspection model.", product=product.name)
    return version


def inspect(product: Product, image: Image, version: Version | None = None) -> tuple[Result, Version]:
    version = version or model_of(product)
    return inspector_in(folder_of(version)).inspect(image, product.thresholds), version
