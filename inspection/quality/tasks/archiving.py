import logging
import time

from django.utils import timezone

from inspection.quality.archives import archive_in_use, ask_for_archiving
from inspection.quality.archiving import move_old_pictures
from vision.errors import InputError

logger = logging.getLogger(__name__)

TURN_S = 300.0  # then training and backups, which share the worker, get their turn


def archive_old_pictures() -> None:
    if (archive := archive_in_use()) is None:
        return
    until = time.monotonic() + TURN_S
    try:
        for _moved in move_old_pictures(archive, timezone.now()):
            now_in_use = archive_in_use()
            if time.monotonic() > until or not now_in_use or now_in_use.chosen != archive.chosen:
                ask_for_archiving()
                return
    except InputError as error:  # its page shows it, and the next hour tries again
        logger.error("%s", error)
