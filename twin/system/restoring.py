"""Putting a backup into an empty installation, on either kind of database."""

import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models import Value
from django.db.models.functions import Replace
from pydantic import ValidationError

from twin.accounts.models import User
from twin.layout.installation import begin_anew
from twin.layout.models import CameraLink, Workshop
from twin.system.backups import DATABASE_FILE, KEY_FILE, MANIFEST_FILE, MEDIA, Manifest, backups_in, files_below
from twin.system.databases import load_database
from twin.system.models import Backup
from vision.errors import InputError


def restore(folder: Path) -> Manifest:
    """``folder`` is a backup, or holds backups, of which the newest is taken. It is left as it is."""
    folder = (backups_in(folder) or [folder])[-1]
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
    except (OSError, ValidationError) as error:
        raise InputError("%(file)s: not a backup (it needs a valid backup.json).", file=folder) from error
    if Workshop.objects.exists() or User.objects.exists():
        raise InputError("This twin already holds data. Restore into a new TWIN_HOME, or an empty database.")
    if (missing := manifest.files - sum(1 for _ in files_below(folder / MEDIA))) > 0:
        raise InputError("%(file)s: %(count)s of its files are missing.", file=folder, count=missing)
    media = Path(settings.MEDIA_ROOT).absolute()
    if manifest.files:
        shutil.copytree(folder / MEDIA, media, dirs_exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=settings.TWIN_HOME) as scratch, transaction.atomic():
            load_database(Path(shutil.copy(folder / DATABASE_FILE, scratch)))
            uploaded = CameraLink.objects.filter(source__startswith=manifest.media_root)
            uploaded.update(source=Replace("source", Value(manifest.media_root), Value(str(media))))
            Backup.objects.filter(ended=None).update(ended=manifest.made, folder=folder.resolve(), files=manifest.files)
            begin_anew()
    except DatabaseError as error:
        raise InputError("%(file)s: %(cause)s", file=folder / DATABASE_FILE, cause=error) from error
    key = settings.TWIN_HOME / KEY_FILE
    key.touch(mode=0o600)
    key.write_bytes((folder / KEY_FILE).read_bytes())
    return manifest
