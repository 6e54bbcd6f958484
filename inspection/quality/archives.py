"""Choosing where old pictures go, and when."""

import os
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from inspection.quality.models import Archive, Station
from inspection.quality.models.archives import MOST_DAYS, OWNER_FILE
from twin.accounts.audit import Actor, record
from twin.jobs.sending import Queue, send
from twin.layout.installation import installation_id, require_own_media
from vision.errors import InputError

JOB = "inspection.quality.tasks.archiving.archive_old_pictures"
USUAL_DAYS = 90


def archive_in_use() -> Archive | None:
    archive = Archive.objects.first()
    return archive if archive and archive.after_days else None


def ask_for_archiving() -> None:
    if archive_in_use():
        send(JOB, Queue.TRAIN)


def choose_archive(name: str, after_days: int, actor: Actor) -> Archive:
    """An archive that is found in the folder, because it was moved there or this twin was restored, is taken over."""
    if not 1 <= after_days <= MOST_DAYS:
        raise InputError("The days must be between 1 and %(most)s.", most=MOST_DAYS)
    require_own_media()
    folder, known, before = str(_checked(name)), list(Archive.objects.all()), archive_in_use()
    found = next((each for each in known if Archive(key=each.key, folder=folder).owner()), None)
    if found is None and (expected := [each for each in known if each.folder == folder]):
        raise unreachable(expected[0])  # a new one would lie under the mount point, on the wrong disk
    archive = found or Archive()
    archive.folder, archive.after_days, archive.chosen, archive.problem = folder, after_days, timezone.now(), {}
    _mark(archive)
    with transaction.atomic():
        archive.save()
        _audit(actor, before, archive)
    return archive


@transaction.atomic
def stop_archiving(actor: Actor) -> None:
    """What has been moved stays where it is, and is still shown."""
    if archive := archive_in_use():
        Archive.objects.filter(pk=archive.pk).update(after_days=None, problem={})
        _audit(actor, archive, None)


def unreachable(archive: Archive) -> InputError:
    return InputError("%(file)s: the archive is not there. Is its disk mounted?", file=archive.folder)


def _checked(name: str) -> Path:
    folder = Path(name)
    if not (folder.is_absolute() and os.path.isdir(folder)):  # noqa: PTH112 - pathlib's raises on a name too long
        raise InputError("The server has no folder “%(folder)s”. Give its whole path.", folder=name)
    watched = Station.objects.exclude(folder="").values_list("folder", flat=True)
    for other in (str(settings.MEDIA_ROOT), *watched):
        if folder.resolve().is_relative_to(os.path.realpath(os.path.expanduser(other))):  # noqa: PTH111
            raise InputError("%(file)s: an archive cannot lie in the media folder or in a watched one.", file=folder)
    return folder


def _mark(archive: Archive) -> None:
    try:
        archive.root.mkdir(exist_ok=True)
        draft = archive.root / f"{OWNER_FILE}.partial"
        with draft.open("w", encoding="ascii") as file:
            file.write(installation_id())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(archive.root / OWNER_FILE)
    except OSError as error:
        raise InputError("%(file)s: %(cause)s", file=archive.folder, cause=error.strerror) from error


def _audit(actor: Actor, *pair: Archive | None) -> None:
    old, new = ((each.folder, each.after_days) if each else (None, None) for each in pair)
    changes = {gettext_noop("folder"): (old[0], new[0]), gettext_noop("days"): (old[1], new[1])}
    record(actor, gettext_noop("Storage settings changed"), gettext_noop("Picture archive"), changes)
