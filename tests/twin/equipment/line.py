"""A workshop with equipment, and an outside client that reads its PLC."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from django.utils import timezone

from tests.workshops import hall_document
from twin.walktests.basis import current_setup


def line_document(**changes):
    document = hall_document(**changes)
    document["zones"][0]["operations"] = [
        {"slug": "set-up", "name": "Set-up", "max_people": 4},
        {"slug": "stroke", "name": "Stroke", "no_entry": True},
    ]
    document["workstations"] = [
        {"slug": "gate", "name": "Gate", "position": [6, 6], "kind": "inspection"},
        {"slug": "bench", "name": "Bench", "position": [8, 6]},
    ]
    return document


def verify(workshop, zone="press"):
    workshop.walk_tests.create(zone=zone, basis=current_setup(workshop).basis(zone), signed=timezone.now())


def row(signal, subject, area, address, format=None, **more):
    usual = "bit" if area in ("coil", "discrete") else "uint16"
    return {"signal": signal, "subject": subject, "area": area, "address": address, "format": format or usual, **more}


HEARTBEAT = row("heartbeat", "", "holding", 0)


def link_fields(plc, signals, **more):
    settings = {"host": plc.host, "port": plc.port, "timeout_s": 10, "signals": signals, **more}
    return {"kind": "modbus", "name": "Line PLC", "workshop": "hall", "settings": settings}


def mbpoll(plc, table, reference, *options, count=1, write=()):
    """References count from 1, as in manuals."""
    if shutil.which("mbpoll") is None:
        pytest.skip("mbpoll is not installed")
    line = ["mbpoll", "-1", "-o", 10, "-p", plc.port, "-t", table, "-r", reference, *options]
    line += [plc.host, "--", *write] if write else ["-c", count, plc.host]
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, check=True)
    return [int(value, 0) for value in re.findall(r"^\[\d+\]:\s+(\S+)", done.stdout, re.MULTILINE)]


@contextmanager
def stopped(thing):
    thing.stop()
    yield
    thing.start()
