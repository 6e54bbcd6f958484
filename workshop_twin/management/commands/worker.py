import signal
import socket
import warnings
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from celery.apps.worker import Worker
from celery.exceptions import SecurityWarning
from celery.worker import state
from django.conf import settings
from sqlalchemy.exc import DatabaseError

from twin.jobs.broker import SQLITE
from twin.jobs.models import Queue
from vision.home import make_home
from workshop_twin.celery import app
from workshop_twin.command import TwinCommand


def declare(broker_url: str, queue: str) -> None:
    """The SQLite transport makes its two tables and the queue's row with no lock, so another process may be first."""
    for _ in range(4):
        with suppress(DatabaseError), app.connection_for_write(broker_url) as connection:
            connection.default_channel.queue_declare(queue)  # type: ignore[attr-defined]
            return


class QuietWorker(Worker):
    def install_platform_tweaks(self, worker: Any) -> None:
        """Stop as Celery's own handlers would, without their words on the terminal."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(state, "should_stop", 0))


class Command(TwinCommand):
    help = "Run the background jobs of one queue, one at a time. `serve` runs a worker for each queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=Queue.values)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        make_home(settings.TWIN_HOME)
        if settings.CELERY_BROKER_URL.startswith(SQLITE):
            declare(settings.CELERY_BROKER_URL, queue)
        warnings.simplefilter("ignore", SecurityWarning)  # about root, and pickles, which it does not accept
        alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        name = f"{queue}@{socket.gethostname()}"
        QuietWorker(app, hostname=name, queues=[queue], pool_cls="solo", concurrency=1, quiet=True, **alone).start()
