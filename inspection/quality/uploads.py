"""ZIPs of pictures, worked off in the background. Each picture has its own key, so a restart doubles none."""

import shutil
import threading
from datetime import datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings
from django.utils import timezone

from inspection.quality import teaching
from inspection.quality.intake import Destination, inspect_file
from inspection.quality.models import Refusal, Source, Upload
from inspection.quality.refusals import refuse
from twin import pacing
from twin.accounts.audit import Actor, actor_name
from twin.layout.installation import owns_media
from vision.archives import Member, ZipLimits, open_zip
from vision.errors import InputError
from vision.images import IMAGE_SUFFIXES

LIMITS = ZipLimits(files=50_000, file_mb=256, total_mb=4096)
CLAIM = timedelta(minutes=3)  # longer than the largest picture takes
KEPT = timedelta(days=30)
TAUGHT = "examples"


def accept_zip(file: IO[bytes], name: str, to: Destination, actor: Actor, label: str = "") -> Upload:
    """With a label, its pictures are examples of that class, and not parts."""
    with open_zip(file, name, LIMITS) as members:
        if not members:
            raise InputError("%(file)s: it holds no pictures", file=name)
    upload = Upload(product=to.product, name=name[-255:], batch=to.batch, label=label, total=len(members))
    upload.station, upload.by = to.station.slug if to.station else "", actor_name(actor)[:150]
    _path(upload).parent.mkdir(parents=True, exist_ok=True)
    file.seek(0)
    with _path(upload).open("wb") as kept:
        shutil.copyfileobj(file, kept)
    upload.save()
    return upload


def work_off_uploads(stop: threading.Event) -> None:
    unclaimed = Upload.objects.filter(finished=False, claimed_until__lte=timezone.now())
    for upload in unclaimed.select_related("product__workshop"):
        if not stop.is_set() and unclaimed.filter(pk=upload.pk).update(claimed_until=timezone.now() + CLAIM):
            try:
                _work_off(upload, stop)
            finally:
                Upload.objects.filter(pk=upload.pk).update(claimed_until=timezone.now())


def cancel(upload: Upload) -> None:
    """The records that it has made stay."""
    Upload.objects.filter(pk=upload.pk).update(finished=True)
    upload.refresh_from_db()


def forget_uploads(now: datetime) -> None:
    Upload.objects.filter(finished=True, created__lt=now - KEPT).delete()
    Refusal.objects.filter(time__lt=now - KEPT).delete()
    if not owns_media():
        return
    wanted = {_path(upload) for upload in Upload.objects.filter(finished=False)}
    for path in set(_root().glob("*.zip")) - wanted:
        if path.stat().st_mtime < (now - CLAIM).timestamp():
            path.unlink()


def _work_off(upload: Upload, stop: threading.Event) -> None:
    workshop, running = upload.product.workshop, Upload.objects.filter(pk=upload.pk, finished=False)
    to = Destination(upload.product, workshop.inspection_stations.filter(slug=upload.station).first(), upload.batch)
    try:
        with open_zip(_path(upload), upload.name, LIMITS) as members:
            for done, member in enumerate(members[upload.done :], upload.done + 1):
                if stop.is_set():
                    return
                with pacing.inspections.turn():
                    _take(upload, to, member, f"zip:{upload.key.hex}:{done}")
                if not running.update(done=done, counts=upload.counts, claimed_until=timezone.now() + CLAIM):
                    break
    except InputError as error:
        refuse(workshop, f"zip:{upload.key.hex}", error, upload.station, upload)
    running.update(finished=True)
    _path(upload).unlink(missing_ok=True)


def _take(upload: Upload, to: Destination, member: Member, key: str) -> None:
    try:
        if PurePosixPath(member.name).suffix.lower() not in IMAGE_SUFFIXES:
            raise InputError("%(file)s: not a JPEG, PNG, BMP or TIFF picture, or a damaged one", file=member.name)
        if upload.label:
            teaching.add_example(to.product, upload.label, member.name, member.read(), upload.by)
            outcome = TAUGHT
        else:
            to.product.refresh_from_db()  # its rules may change while a long upload runs
            outcome = inspect_file(to.arrival(Source.UPLOAD, member.name, key), member.read())[0].verdict
    except InputError as error:
        refuse(to.product.workshop, key, error, upload.station, upload)
    else:
        upload.counts[outcome] = upload.counts.get(outcome, 0) + 1


def _root() -> Path:
    return Path(settings.MEDIA_ROOT) / "inspection" / "uploads"


def _path(upload: Upload) -> Path:
    return _root() / f"{upload.key.hex}.zip"
