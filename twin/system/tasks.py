import logging
from pathlib import Path

from django.conf import settings

from twin.system.backups import back_up
from vision.errors import InputError

logger = logging.getLogger(__name__)


def scheduled_backup() -> None:
    if settings.TWIN_BACKUP_DIR:
        try:
            back_up(Path(settings.TWIN_BACKUP_DIR), settings.TWIN_BACKUP_KEEP)
        except InputError as error:  # the system page shows it, and the schedule tries again
            logger.error("%s", error)
