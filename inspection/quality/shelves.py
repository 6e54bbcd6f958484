"""Finding a stored picture, which lies in the media folder or has been moved to an archive."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.utils.translation import gettext_noop

from inspection.quality.models import Archive
from vision.errors import InputError


class Unreachable(InputError):
    """It should be there again when the archive is."""


def media_root() -> Path:
    return Path(settings.MEDIA_ROOT) / "inspection"


class Shelves:
    """For one request: the archives are looked up once, and only for a file that is not in the media folder."""

    @cached_property
    def _archives(self) -> list[Archive]:
        return list(Archive.objects.all())

    def open(self, name: str) -> BinaryIO:
        """A file is in its archive before it leaves the media folder, so this order finds one that is on the move."""
        with suppress(FileNotFoundError):
            return (media_root() / name).open("rb")
        away = []
        for archive in self._archives:
            try:
                return (archive.root / name).open("rb")
            except OSError as error:
                if not (isinstance(error, FileNotFoundError) and archive.owner()):
                    away.append(archive)
        if away:
            raise Unreachable(
                gettext_noop("This picture is in the archive, which cannot be reached now. Ask an admin to connect it.")
            )
        raise InputError("The file of this picture is missing.")

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def trouble(self, name: str) -> InputError | None:
        try:
            self.open(name).close()
        except InputError as error:
            return error
        return None
