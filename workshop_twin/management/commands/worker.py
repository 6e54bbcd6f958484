import socket
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings

from twin.jobs.models import Queue
from vision.home import make_home
from workshop_twin.celery import app
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Run the background jobs of one queue, one at a time. `serve` runs a worker for each queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=Queue.values)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        make_home(settings.TWIN_HOME)
        warnings.simplefilter("ignore", SecurityWarning)  # about root, and pickles, which it does not accept
        alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        name = f"{queue}@{socket.gethostname()}"
        app.Worker(hostname=name, queues=[queue], pool_cls="solo", concurrency=1, quiet=True, **alone).start()
