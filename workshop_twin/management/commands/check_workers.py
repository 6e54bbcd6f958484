from argparse import ArgumentParser
from typing import Any

from django.db import DatabaseError

from twin.jobs.models import Queue
from twin.jobs.sending import has_worker
from vision.errors import InputError
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "For health checks: fail unless a worker of each queue has been heard from lately."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=Queue.values)

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        try:
            silent = [queue for queue in queues if not has_worker(Queue(queue))]
        except DatabaseError as error:
            raise InputError("Cannot open the database: %(cause)s", cause=str(error)) from error
        if silent:
            raise InputError("No worker, or no beat, is running for: %(queues)s", queues=", ".join(silent))
