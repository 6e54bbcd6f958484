"""The Celery broker: Redis where there is one, else a SQLite file of its own."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from celery import Celery
from django.conf import settings

logger = logging.getLogger(__name__)

ATTEND = "attend"  # the one Celery task: see to the jobs of a queue
SQLITE = "sqla+sqlite:///"

app = Celery("workshop_twin", fixups=[])  # Django's fix-up would load every page into each worker
app.config_from_object("django.conf:settings", namespace="CELERY")

_caller = ThreadPoolExecutor(1, "broker")
_to_call: set[str] = set()


def call_worker(queue: str) -> None:
    """Never blocks or fails: a call that is lost only leaves the job to the next sweep."""
    if queue not in _to_call:
        _to_call.add(queue)
        _caller.submit(_call, queue)


def _call(queue: str) -> None:
    _to_call.discard(queue)
    try:
        app.send_task(ATTEND, [queue], queue=queue, retry=False)
    except Exception as error:  # each transport has errors of its own
        logger.debug("The broker did not take a message: %s", error)


def prune_messages() -> None:
    """The SQLite transport only hides the messages that it has delivered."""
    url: str = settings.CELERY_BROKER_URL
    if url.startswith(SQLITE):
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(url.removeprefix(SQLITE))) as store, store:
            store.execute("DELETE FROM kombu_message WHERE NOT visible")
