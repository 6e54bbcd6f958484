"""Model folders on disk. Each is named by its checksum, appears whole or not at all, and never changes."""

import os
import re
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from twin.registry.kinds import kinds
from twin.registry.models import Version
from vision.errors import InputError
from vision.model_files import checksum


def root() -> Path:
    return Path(settings.MEDIA_ROOT) / "models"


def workbench() -> TemporaryDirectory[str]:
    """A temporary folder on the store's disk. One that a killed process leaves is cleared with the unused models."""
    root().mkdir(parents=True, exist_ok=True)
    return TemporaryDirectory(prefix=".partial-", dir=root())


def keep(folder: Path) -> str:
    """Copy a folder in, and return its checksum."""
    with workbench() as bench:
        copy = Path(shutil.copytree(folder, Path(bench) / "model", copy_function=_copy_to_disk))
        target = root() / checksum(copy)
        try:
            copy.rename(target)
        except OSError:
            if not target.is_dir():
                raise
    os.utime(target)  # keeps it from being cleared before its row is written
    return target.name


def _copy_to_disk(source: str, target: str) -> None:
    """A row that says "live" must not survive a power cut that its files did not."""
    with Path(shutil.copyfile(source, target)).open("rb") as file:
        os.fsync(file.fileno())


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@cache
def shipped_checksum(folder: Path) -> str:
    return checksum(folder)


def find_folder(name: str) -> Path | None:
    """Shipped models stay in the package."""
    if re.fullmatch("[0-9a-f]{64}", name) and (root() / name).is_dir():
        return root() / name
    return next((k.shipped for k in kinds.values() if k.shipped and shipped_checksum(k.shipped) == name), None)


def folder_of(version: Version) -> Path:
    if (folder := find_folder(version.checksum)) is None:
        raise InputError("The files of %(version)s are no longer kept.", version=version.name)
    return folder
