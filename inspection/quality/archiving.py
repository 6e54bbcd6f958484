"""Moving old pictures to the archive. Wherever it is stopped, each file is whole in at least one of the two places."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from filelock import FileLock

from inspection.quality.archives import unreachable
from inspection.quality.models import Archive
from inspection.quality.pictures import HOUR_FOLDER, clear_removed_workshops
from inspection.quality.shelves import media_root
from twin.layout.installation import installation_id, require_own_media
from twin.outbox.models import stored_problem
from vision.errors import InputError

AT_ONCE = 200


def move_old_pictures(archive: Archive, now: datetime) -> Iterator[int]:
    """Yields how many files each step moved, so that the caller can stop between two. A failure is noted and raised."""
    row = Archive.objects.filter(pk=archive.pk)
    try:
        with FileLock(settings.TWIN_HOME / "archive.lock"):
            require_own_media()
            _require_own(archive)
            row.update(tried=timezone.now(), problem={})
            for each in Archive.objects.all():
                if each.owner() == installation_id():
                    clear_removed_workshops(each.root)
            for folder in _hours_before(now - timedelta(days=archive.after_days or 0)):
                files = sorted(folder.iterdir())
                for start in range(0, len(files), AT_ONCE):
                    some = files[start : start + AT_ONCE]
                    size_bytes = _move(some, archive)
                    row.update(files=F("files") + len(some), size_bytes=F("size_bytes") + size_bytes)
                    yield len(some)
                with suppress(OSError):  # a day or a month that still holds others stays
                    for emptied in (folder, folder.parent, folder.parent.parent):
                        emptied.rmdir()
    except (OSError, InputError) as error:
        problem = error if isinstance(error, InputError) else _failure(archive, error)
        row.update(tried=timezone.now(), problem=stored_problem(problem))
        raise problem from None


def _failure(archive: Archive, error: OSError) -> InputError:
    return InputError(
        "%(file)s: archiving stopped, and no picture was lost (%(cause)s).", file=archive.folder, cause=error.strerror
    )


def _require_own(archive: Archive) -> None:
    if not (owner := archive.owner()):
        raise unreachable(archive)
    if owner != installation_id():
        raise InputError(
            "%(file)s: another twin adds to this archive, such as the one that this was restored from. "
            "Choose the folder again to take it over.",
            file=archive.folder,
        )


def _hours_before(limit: datetime) -> list[Path]:
    """Oldest first."""
    ends = {}
    for folder in media_root().glob("[0-9]*/*/*/*/"):
        with suppress(ValueError):  # not one of ours
            start = datetime.strptime("/".join(folder.parts[-3:]), HOUR_FOLDER).replace(tzinfo=UTC)
            ends[folder] = start + timedelta(hours=1)
    return sorted((folder for folder, end in ends.items() if end <= limit), key=ends.__getitem__)


def _move(files: list[Path], archive: Archive) -> int:
    """They are of one folder. Returns their size."""
    hour = files[0].parent.relative_to(media_root())
    for folder in (*reversed(hour.parents[:-1]), hour):  # never the root: on an empty mount point this must fail
        (archive.root / folder).mkdir(exist_ok=True)
    size_bytes = sum(_copy(file, archive.root / hour / file.name) for file in files)
    for folder in (hour, *hour.parents):
        _flush(archive.root / folder)
    _require_own(archive)
    for file in files:
        file.unlink()
    return size_bytes


def _copy(source: Path, target: Path) -> int:
    partial = target.with_name(".partial")
    try:
        shutil.copyfile(source, partial)
        _flush(partial)
        filecmp.clear_cache()
        if not filecmp.cmp(source, partial, shallow=False):
            raise InputError("%(file)s: the copy differs from the picture, which was kept.", file=target)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return source.stat().st_size


def _flush(path: Path) -> None:
    """To the disk and, where the system can, out of memory, so that what is read next comes from the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
        if hasattr(os, "posix_fadvise"):
            os.posix_fadvise(handle, 0, 0, os.POSIX_FADV_DONTNEED)
    finally:
        os.close(handle)
