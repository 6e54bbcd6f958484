"""Chores beside the engine: clips that never came, clips kept long enough, and workstations that are gone."""

import math
import threading
import time
from datetime import datetime, timedelta

from django.db import close_old_connections, transaction
from django.utils import timezone

from hitl.review import samples
from hitl.review.models import Keeping
from hitl.teaching.clips import delete_clip, fail
from hitl.teaching.models import Clip, clips_folder
from hitl.teaching.syllabus import TASKS
from twin.layout.installation import owns_media
from twin.layout.models import Workshop
from twin.registry import versions
from twin.workstations.benches import is_workstation
from twin.workstations.models import Bench
from vision.errors import InputError

ROUND_S = 10.0
EXPIRE_EVERY_S = 3600.0
SENDING = timedelta(minutes=1)
CONVERTING = timedelta(days=1)
STRAY_FILES = timedelta(hours=1)


def keep_up(stop: threading.Event) -> None:
    expired = -math.inf
    while not stop.wait(ROUND_S):
        close_old_connections()
        give_up_on_clips(timezone.now())
        if time.monotonic() - expired > EXPIRE_EVERY_S:
            expired = time.monotonic()
            expire(timezone.now())


def give_up_on_clips(now: datetime) -> None:
    for clip in Clip.objects.filter(state=Clip.State.RECORDING):
        if now > clip.created + timedelta(seconds=clip.seconds) + SENDING:
            fail(clip, InputError("The recording never arrived. Check the camera, and record again."))
    for clip in Clip.objects.filter(state=Clip.State.CONVERTING, created__lt=now - CONVERTING):
        fail(clip, InputError("%(file)s: it could not be converted.", file=clip.name))


def keeping_of(workshop: Workshop) -> Keeping:
    """Clips show people, so they are kept as long as the sample library keeps pictures of people."""
    return Keeping.objects.filter(workshop=workshop).first() or Keeping(workshop=workshop)


def expire(now: datetime) -> None:
    for bench in Bench.objects.select_related("workshop"):
        keeping = keeping_of(bench.workshop)
        for clip in bench.clips.all():
            if now - clip.created > timedelta(days=keeping.labelled_days if clip.marks else keeping.unlabelled_days):
                delete_clip(clip, None)
        # One that was removed from the plan by mistake can be drawn again for as long as its cycles are kept.
        if not is_workstation(bench.workshop, bench.slug) and now.timestamp() - bench.heard > bench.keep_days * 86_400:
            _forget(bench)
    if not owns_media():
        return
    known = {key.hex for key in Clip.objects.values_list("key", flat=True)}
    for file in list(clips_folder().glob("*")):
        if file.stem not in known and file.stat().st_mtime < (now - STRAY_FILES).timestamp():
            file.unlink(missing_ok=True)


@transaction.atomic
def _forget(bench: Bench) -> None:
    for slot in map(bench.slot, TASKS):
        samples.remove_slot(slot)
        versions.remove_slot(slot)
    bench.delete()
