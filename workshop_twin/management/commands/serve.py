import http.client
import logging
import os
import secrets
import signal
import socket
import sys
import time
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from vision.cores import usable_cores
from vision.errors import InputError
from vision.home import find_home, make_home, only_twin
from workshop_twin.command import TwinCommand
from workshop_twin.ports import EVERYWHERE, free_address, is_loopback, url_of
from workshop_twin.supervisor import Child, stop
from workshop_twin.tls import check_certificate, tls_endpoint

logger = logging.getLogger(__name__)

TEND_EVERY_S = 0.1
CHECK_EVERY_S = 2.0
HUNG_AFTER_CHECKS = 30
WORKERS_AFTER_S = 10.0  # the cameras' start comes first


class Command(TwinCommand):
    help = "Run everything on one machine: pages, API, engine, an edge and the workers. Ctrl-C stops it all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add the simulated workshop")
        parser.add_argument("--workshop", type=Path, metavar="FILE", help="import this file first, if it has changed")
        parser.add_argument("--host", default="127.0.0.1", metavar="H", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=int, default=8000, metavar="P", help="default: 8000; 0 finds a free one")
        parser.add_argument("--open", action="store_true", help="open the twin in a browser")
        parser.add_argument("--certificate", type=Path, metavar="FILE", help="serve HTTPS, with this PEM certificate")
        parser.add_argument("--key", type=Path, metavar="FILE", help="its key, if that is in a file of its own")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        address, port = free_address(host, port)
        once = [f"--{flag}" for flag in ("demo", "open") if options[flag]]
        once += [f"--workshop={options['workshop']}"] if options["workshop"] else []
        certificate, key, also = options["certificate"], options["key"] or options["certificate"], []
        environment = _environment(host, address, port, "https" if certificate else "http")
        if certificate:
            check_certificate(certificate, key)
            also = [f"--also={tls_endpoint(address, port, certificate, key)}"]
            address, port = free_address()  # plain HTTP stays on loopback, for the edge and the health checks
        elif key:
            raise InputError("--key needs --certificate.")
        with only_twin(make_home(find_home())):
            supervise(address, port, also, once, environment)


def _environment(host: str, address: str, port: int, scheme: str) -> dict[str, str]:
    name = socket.gethostname() if address in EVERYWHERE else host
    defaults = {"TWIN_URL": url_of(name, port, scheme), "TWIN_ALLOWED_HOSTS": address if is_loopback(address) else "*"}
    defaults["MALLOC_ARENA_MAX"] = str(usable_cores())  # glibc would give most threads a heap, and each keeps its peak
    chosen = {key: os.environ.get(key) or value for key, value in defaults.items()}
    return chosen | {"TWIN_EDGE_TOKEN": f"twin_{secrets.token_urlsafe(32)}"}


def supervise(address: str, port: int, always: list[str], once: list[str], environment: dict[str, str]) -> None:
    """``always`` are options for the web process, and ``once`` those for its first start alone."""
    signals: list[int] = []  # no Event: a handler that takes a lock can deadlock the thread that it interrupts
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, frame: signals.append(received))
    nearby, listen = EVERYWHERE.get(address, address), [f"--host={address}", f"--port={port}", "--engine", *always]
    web = Child("web", [*listen, *once], environment)
    edge = Child("edge", [f"--server={url_of(nearby, port)}"], environment)
    background = [Child("worker", ["infer"], environment), Child("worker", ["train"], environment)]
    background.append(Child("beat", [], environment))
    try:
        web.tend(time.monotonic())
        while not (signals or _healthy(nearby, port)):
            if web.status is not None:  # it has said why, and would only say it again
                sys.exit(1)
            time.sleep(TEND_EVERY_S)
        web.arguments = listen
        for turn, child in enumerate(background):
            child.start_at = time.monotonic() + WORKERS_AFTER_S + turn
        missed, check_at = 0, 0.0
        while not signals:
            now = time.monotonic()
            for child in (web, edge, *background):
                child.tend(now)
            if now >= check_at:
                missed, check_at = 0 if _healthy(nearby, port) else missed + 1, now + CHECK_EVERY_S
                if missed >= HUNG_AFTER_CHECKS:
                    logger.error("The web process has stopped answering")
                    web.kill()
                    missed = 0
            time.sleep(TEND_EVERY_S)
    finally:
        stop(edge, *background)
        stop(web)


def _healthy(address: str, port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(address, port, timeout=CHECK_EVERY_S)) as connection:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
