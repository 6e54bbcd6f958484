"""Clips: recorded by a workstation's edge, or uploaded."""

import shutil
import time
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from hitl.teaching.models import Clip, Syllabus, clips_folder
from twin.accounts.audit import Actor, record
from twin.cameras.models import Video
from twin.cameras.videos import release
from twin.jobs.sending import Queue, send
from twin.workstations.models import Bench
from twin.workstations.reports import SILENT_S
from vision.actions.films import Film, convert, describe
from vision.drafts import draft_of
from vision.edge.workstation_protocol import MAX_CLIP_S, Recording, Report
from vision.errors import InputError

if TYPE_CHECKING:
    from _typeshed import SupportsRead

MOST_CLIPS = 500  # of one workstation
QUICK_PIXEL_S = 60 * 1280 * 720  # a video with less converts in seconds, so it need not wait behind a training run
SAME_SHAPE = 0.02


@transaction.atomic
def start_recording(bench: Bench, seconds: float, actor: Actor) -> Clip:
    if time.time() - bench.heard > SILENT_S or bench.report.get("status") != "ok":
        raise InputError("The workstation's camera is not giving a usable picture, so nothing can be recorded.")
    if bench.clips.filter(state=Clip.State.RECORDING).exists():
        raise InputError("A clip is being recorded already.")
    name = f"{timezone.now().astimezone(bench.workshop.tzinfo):%Y-%m-%d %H:%M:%S}"
    record(actor, gettext_noop("Clip recorded"), f"{bench.name}: {name}", workshop=bench.workshop)
    return _add(bench, name=name, state=Clip.State.RECORDING, seconds=seconds)


def recording_for(bench: Bench, report: Report) -> Recording | None:
    clip = bench.clips.filter(state=Clip.State.RECORDING).first()
    return Recording(id=clip.pk, seconds=clip.seconds, finish=clip.finish) if clip else None


def take_recording(clip: Clip, mp4: "SupportsRead[bytes]") -> None:
    """It is stored as it came. An edge that got no answer may send it again."""
    if clip.state == Clip.State.RECORDING:
        try:
            with draft_of(clip.path) as draft:
                with draft.open("wb") as file:
                    shutil.copyfileobj(mp4, file)
                film = describe(draft)
        except InputError as error:
            raise fail(clip, error) from None
        _make_ready(clip, film)


def add_upload(bench: Bench, video: Video, actor: Actor) -> Clip:
    try:
        film = describe(video.path)
        if film.duration_s > MAX_CLIP_S + 1:
            raise InputError("%(file)s: a clip may last %(limit)s minutes.", file=video.name, limit=MAX_CLIP_S // 60)
    except InputError as error:
        release(str(video.path))
        raise _named(error, video.name) from None
    (width, height), camera = film.size_wh, bench.workshop.plan.camera(bench.camera)
    alike = camera and abs(width / height * camera.image_size[1] / camera.image_size[0] - 1) <= SAME_SHAPE
    with transaction.atomic():
        name, state = PurePath(video.name).stem, Clip.State.CONVERTING
        clip = _add(bench, name=name, state=state, upload=video, seconds=film.duration_s, from_camera=bool(alike))
        queue = Queue.INFER if film.duration_s * width * height <= QUICK_PIXEL_S else Queue.TRAIN
        send("hitl.teaching.clips.convert_upload", queue, {"pk": clip.pk}, urgent=True)
        record(actor, gettext_noop("Clip uploaded"), f"{bench.name}: {name}", workshop=bench.workshop)
    return clip


def convert_upload(pk: int) -> None:
    """A job: whatever its codec was, the clip becomes one that every browser plays."""
    clip = Clip.objects.filter(pk=pk, state=Clip.State.CONVERTING).select_related("upload").first()
    if clip and clip.upload:
        try:
            _make_ready(clip, convert(clip.upload.path, clip.path))
        except InputError as error:
            fail(clip, error)
        release(str(clip.upload.path))


def fail(clip: Clip, error: InputError) -> InputError:
    error = _named(error, clip.name)
    said = {"text": error.template, "fields": {name: str(value) for name, value in error.fields.items()}}
    Clip.objects.filter(pk=clip.pk, state=clip.state).update(state=Clip.State.FAILED, error=said)
    return error


@transaction.atomic
def delete_clip(clip: Clip, actor: Actor) -> None:
    record(actor, gettext_noop("Clip deleted"), f"{clip.bench.name}: {clip.name}", workshop=clip.bench.workshop)
    transaction.on_commit(partial(clip.path.unlink, missing_ok=True))
    if clip.upload:
        transaction.on_commit(partial(release, str(clip.upload.path)))
    clip.delete()


def _add(bench: Bench, **fields: object) -> Clip:
    if bench.clips.count() >= MOST_CLIPS:
        raise InputError("A workstation can have %(limit)s clips. Delete some first.", limit=MOST_CLIPS)
    Syllabus.objects.get_or_create(bench=bench)
    clips_folder().mkdir(parents=True, exist_ok=True)
    return bench.clips.create(**fields)


def _make_ready(clip: Clip, film: Film) -> None:
    facts = {"seconds": film.duration_s, "aspect": film.size_wh[0] / film.size_wh[1]}
    if not Clip.objects.filter(pk=clip.pk).update(state=Clip.State.READY, upload=None, **facts):
        clip.path.unlink(missing_ok=True)  # it was deleted meanwhile


def _named(error: InputError, name: str) -> InputError:
    """By the name that the user knows, and not by a path on the server."""
    return InputError(error.template, **error.fields | dict.fromkeys(error.fields.keys() & {"file", "source"}, name))
