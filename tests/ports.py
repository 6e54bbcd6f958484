"""Ports for servers that a test stops and starts again.

They lie below those that the system gives to outgoing connections, and each test process has its own range, so nothing
takes one in between.
"""

import os
from contextlib import suppress
from itertools import cycle

from vision.errors import InputError
from workshop_twin.ports import free_address

EACH = 500
FIRST = 12_000 + os.getpid() % 40 * EACH
_ports = cycle(range(FIRST, FIRST + EACH))


def is_free(port):
    with suppress(InputError):
        return bool(free_address(port=port))
    return False


def free_port():
    return next(filter(is_free, _ports))
