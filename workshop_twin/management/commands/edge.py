import logging
import os
import signal
import socket
import threading
import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from simulator.feeds import open_feed
from vision.detection.detector import SHIPPED_PEOPLE_MODEL, Detector
from vision.edge import workstation
from vision.edge.client import Client
from vision.edge.inspection import run_inspection
from vision.edge.service import Edge
from vision.edge.work import Pipeline
from vision.errors import InputError
from vision.home import find_home, make_home
from workshop_twin.command import TwinCommand

OPENERS = {"simulator": open_feed}
PIPELINES: dict[str, Pipeline] = {"workstation": workstation.run, "inspection": run_inspection}


class Command(TwinCommand):
    help = "Watch a token's cameras, or a share of them if other edges have it too. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--server", required=True, metavar="URL", help="such as http://twin.example:8000")
        parser.add_argument(
            "--token", metavar="T", help="an edge token; default: TWIN_EDGE_TOKEN, which ps does not show"
        )
        parser.add_argument("--model", type=Path, metavar="DIR", help="default: TWIN_MODEL, or the shipped detector")

    def handle(self, *args: Any, server: str, token: str | None, model: Path | None, **options: Any) -> None:
        if not (token := token or os.environ.get("TWIN_EDGE_TOKEN")):
            raise InputError("Give an edge token, with --token or in TWIN_EDGE_TOKEN.")
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S%z")
        logging.getLogger("twin").setLevel(logging.INFO)
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        detector = Detector(model or Path(os.environ.get("TWIN_MODEL") or SHIPPED_PEOPLE_MODEL))
        home = make_home(find_home() / "edge")
        name = f"{socket.gethostname()}-{zlib.crc32(bytes(home)) % 2**16:04x}"  # the same after a restart
        Edge(Client(server, token, name), detector, home, OPENERS, PIPELINES).run(stop)
