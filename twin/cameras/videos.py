"""Uploaded videos. They come in parts, so that neither the server's memory nor a proxy's limit bounds their size."""

import re
import shutil
import time
from datetime import timedelta

from django.utils import timezone

from twin.cameras.models import Video, videos_folder
from twin.layout.installation import owns_media
from twin.layout.models import CameraLink, Workshop
from vision.errors import InputError
from vision.video.sources import probe

MAX_VIDEO_GB = 4
SPARE_DISK_GB = 1  # left for alarms and history
UNUSED_LIFE = timedelta(days=1)


def begin_upload(workshop: Workshop, name: str, size: int) -> Video:
    if size == 0:
        raise InputError("%(file)s: the file is empty.", file=name)
    if size > MAX_VIDEO_GB * 2**30:
        raise InputError("%(file)s: a video may be at most %(limit)s GB.", file=name, limit=MAX_VIDEO_GB)
    videos_folder().mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(videos_folder()).free < size + SPARE_DISK_GB * 2**30:
        raise InputError("%(file)s: the server has too little free disk space for it.", file=name)
    plain_name = re.sub(r"[^\w .()-]", "_", name)[-60:].strip(". ") or "video"
    video = Video.objects.create(workshop=workshop, name=plain_name, size=size)
    video.path.parent.mkdir()
    video.path.touch()
    return video


def add_part(video: Video, offset: int, data: bytes) -> None:
    """A part may be sent again. With the last one the video is checked, and thrown away if it does not play."""
    if offset > video.received:
        raise InputError("A part is missing: the upload has %(count)s bytes so far.", count=video.received)
    if offset + len(data) > video.size:
        raise InputError("The upload is longer than the %(count)s bytes that were announced.", count=video.size)
    if video.ready:
        return
    with video.path.open("r+b") as file:
        file.seek(offset)
        file.write(data)
    if video.received == video.size:
        try:
            probe(str(video.path))
        except InputError as error:
            fields = {key: video.name if value == str(video.path) else value for key, value in error.fields.items()}
            _delete(video)
            raise InputError(error.template, **fields) from None
        video.ready = True
        video.save(update_fields=["ready"])


def release(source: str) -> None:
    """Delete the upload behind a source that a camera has given up, unless another camera plays it."""
    if source.startswith(str(videos_folder())) and not CameraLink.objects.filter(source=source).exists():
        for video in Video.objects.all():
            if str(video.path) == source:
                _delete(video)


def sweep_videos() -> None:
    """Delete uploads that no camera came to use, and those of removed workshops."""
    used = set(CameraLink.objects.values_list("source", flat=True))
    for video in Video.objects.filter(created__lt=timezone.now() - UNUSED_LIFE):
        if str(video.path) not in used:
            _delete(video)
    if not owns_media():
        return
    known = {video.path.parent for video in Video.objects.all()}
    for file in list(videos_folder().glob("*/*")):
        idle = time.time() - file.stat().st_mtime > UNUSED_LIFE.total_seconds()
        if idle and file.parent not in known and str(file) not in used:
            shutil.rmtree(file.parent)


def _delete(video: Video) -> None:
    shutil.rmtree(video.path.parent, ignore_errors=True)
    video.delete()
