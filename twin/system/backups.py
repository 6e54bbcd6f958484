"""A backup is a folder: the database as one SQLite file, the media with the models, and the secret key."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from twin.layout.installation import installation_id, require_own_media
from twin.outbox.models import stored_problem
from twin.system.databases import save_database
from twin.system.models import Backup
from vision.errors import InputError

MANIFEST_FILE = "backup.json"
DATABASE_FILE = "twin.sqlite3"
KEY_FILE = "secret-key"
MEDIA = "media"
ATTEMPTS_LISTED = 30


class Manifest(BaseModel):
    format: Literal[1] = 1
    made: datetime
    media_root: str  # the sources of uploaded videos start with it
    files: int
    installation: str = ""


def backups_in(folder: Path) -> list[Path]:
    """The whole ones, oldest first."""
    return sorted(manifest.parent for manifest in folder.glob(f"twin-*/{MANIFEST_FILE}"))


def files_below(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name).relative_to(folder) for name in names)


def back_up(folder: Path, keep: int | None = None) -> Backup:
    """Add a backup to the folder, then leave only this twin's newest ``keep``. A failure is noted and raised."""
    attempt = Backup.objects.create()
    try:
        require_own_media()
        if folder.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
            raise InputError("%(file)s: a backup cannot lie in the media folder that it copies.", file=folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):
                target = folder / f"twin-{attempt.started:%Y%m%d-%H%M%S}-{attempt.started.microsecond // 1000:03}"
                attempt.files, attempt.folder = _write(target, attempt.started), str(target.resolve())
                for old in list(filter(_is_own, backups_in(folder)))[:-keep] if keep else []:
                    (old / MANIFEST_FILE).unlink()  # first, so that half a backup never looks whole
                    shutil.rmtree(old)
        except (OSError, sqlite3.Error, DatabaseError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError("%(file)s: the backup failed (%(cause)s).", file=folder, cause=cause) from error
    except InputError as error:
        attempt.problem = stored_problem(error)
        raise
    finally:
        attempt.ended = timezone.now()
        attempt.save()
        Backup.objects.filter(pk__lte=attempt.pk - ATTEMPTS_LISTED).delete()
    return attempt


def _is_own(backup: Path) -> bool:
    try:
        return Manifest.model_validate_json((backup / MANIFEST_FILE).read_bytes()).installation == installation_id()
    except (OSError, ValidationError):
        return False


def _write(target: Path, made: datetime) -> int:
    partial, earlier = target.with_name(".partial"), backups_in(target.parent)
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(mode=0o700)  # it holds passwords, and pictures of people
    try:
        # Before and after, so that every file that the saved rows name is there, whenever it came or went.
        _copy_media(partial, earlier[-1] if earlier else None)
        save_database(partial / DATABASE_FILE)
        _copy_media(partial, None)
        (partial / KEY_FILE).write_text(str(settings.SECRET_KEY))
        files = sum(1 for _ in files_below(partial / MEDIA))
        media_root = str(Path(settings.MEDIA_ROOT).absolute())
        manifest = Manifest(made=made, media_root=media_root, files=files, installation=installation_id())
        (partial / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=1), "utf-8")
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return files


def _copy_media(backup: Path, earlier: Path | None) -> None:
    """A file that the earlier backup has is linked to, and takes no more room."""
    root = Path(settings.MEDIA_ROOT)
    for name in files_below(root):
        source, target = root / name, backup / MEDIA / name
        if _same(source, target):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)  # writing into a link would change the earlier backup too
        if earlier and _same(source, earlier / MEDIA / name):
            with suppress(OSError):  # not every file system has links
                target.hardlink_to(earlier / MEDIA / name)
                continue
        with suppress(FileNotFoundError):  # deleted meanwhile
            shutil.copy2(source, target)


def _same(one: Path, other: Path) -> bool:
    try:
        a, b = one.stat(), other.stat()
    except FileNotFoundError:
        return False
    return (a.st_size, a.st_mtime_ns) == (b.st_size, b.st_mtime_ns)
