"""Whether the media folder belongs to this database. To any other, such as the SQLite file that a twin falls back to
without DATABASE_URL, every file in it looks like a stray.
"""

import logging
import uuid
from pathlib import Path

from django.conf import settings

from twin.layout.models import Installation, Workshop
from vision.errors import InputError

logger = logging.getLogger(__name__)

ID_FILE = "installation"


def installation_id() -> str:
    return Installation.objects.get_or_create(pk=1, defaults={"key": uuid.uuid4().hex})[0].key


def owns_media() -> bool:
    """Ask before deleting any file for having no row."""
    return Installation.objects.filter(key=_marked()).exists()


def require_own_media() -> None:
    if not owns_media():
        raise InputError(
            "The media folder belongs to another database, so nothing is tidied or backed up. Check DATABASE_URL. "
            "If this database is the right one, delete %(file)s and restart.",
            file=_file(),
        )


def claim_media() -> None:
    """Take a folder that is no one's, unless it holds files and the database has no workshop that they could be for."""
    if not _marked() and (Workshop.objects.exists() or not _holds_files()):
        _mark()
    try:
        require_own_media()
    except InputError as error:
        logger.warning("%s", error)


def begin_anew() -> None:
    """For a restored twin. The database that it was copied from may still be there, and must not pass for it."""
    Installation.objects.all().delete()
    _mark()


def _file() -> Path:
    return Path(settings.MEDIA_ROOT) / ID_FILE


def _holds_files() -> bool:
    return any(path.is_file() and path != _file() for path in _file().parent.rglob("*"))


def _marked() -> str:
    return _file().read_text("ascii", "replace").strip(" \r\n\0") if _file().exists() else ""


def _mark() -> None:
    _file().parent.mkdir(parents=True, exist_ok=True)
    _file().write_text(installation_id(), "ascii")
