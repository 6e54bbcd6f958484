"""The pictures on which cameras are calibrated. The edge compares a camera with its own to notice that it has moved."""

import hashlib
import time
from io import BytesIO
from typing import IO

from django.db import transaction
from django.utils import timezone
from PIL import Image

from twin.cameras.edges import edge_of
from twin.cameras.models import Still
from twin.layout.models import CameraLink
from twin.live.cameras import Picture, latest_picture
from twin.plan.cameras import Camera
from vision.errors import InputError
from vision.images import DECODING_ERRORS, IMAGE_FORMATS, upright_bgr
from vision.video.addresses import PROTOCOLS, is_recording, scheme_of
from vision.video.sources import Probe, probe

FRESH_S = 10.0
EDGE_START_S = 8.0  # an edge needs a few seconds to learn of a new camera and open it
MOST_DRAFTS = 8
MOST_PIXELS = 40_000_000
SAME_SHAPE = 0.02
QUALITY = 90


def fresh_picture(link: CameraLink) -> Picture | None:
    picture = latest_picture(link.workshop.slug, link.slug)
    return picture if picture and time.time() - picture.time <= FRESH_S else None


def probed_jpeg(found: Probe) -> bytes:
    return _jpeg(Image.fromarray(found.image[..., ::-1]))


def take_still(camera: Camera, link: CameraLink) -> Still:
    """At full size where the server can open the source itself, otherwise the copy that the edge sends."""
    failure = InputError(
        "No picture has come from this camera lately. Check that it is working, or upload a picture saved from it."
    )
    if link.source and not edge_of(link) and scheme_of(link.source) in ("", *PROTOCOLS):
        try:
            found = probe(link.source)
            return _store(link, probed_jpeg(found), found.size_wh)
        except InputError as error:  # some cameras admit one viewer only, and the edge is that one
            failure = error
    elif link.source:
        deadline = time.monotonic() + EDGE_START_S
        while not fresh_picture(link) and time.monotonic() < deadline:
            time.sleep(0.2)
    if picture := fresh_picture(link):
        return _store(link, picture.jpeg, _full_size(camera, picture.size_wh))
    raise failure


def upload_still(camera: Camera, link: CameraLink, file: IO[bytes]) -> Still:
    try:
        photo = Image.open(file, formats=IMAGE_FORMATS)
        if photo.width * photo.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        upright = Image.fromarray(upright_bgr(photo, getattr(file, "name", ""))[..., ::-1])
    except Image.DecompressionBombError:
        raise InputError("The picture has more than %(limit)s million pixels.", limit=MOST_PIXELS // 10**6) from None
    except DECODING_ERRORS:
        raise InputError("The file is not a JPEG, PNG, BMP or WebP picture, or it is damaged.") from None
    return _store(link, _jpeg(upright), _full_size(camera, upright.size))


def reference_of(link: CameraLink) -> Still | None:
    return link.stills.defer("jpeg").filter(version=link.reference).first()


@transaction.atomic
def make_reference(still: Still) -> None:
    CameraLink.objects.filter(pk=still.link_id).update(reference=still.version)
    Still.objects.filter(link_id=still.link_id).exclude(pk=still.pk).delete()


def adopt_references() -> None:
    """A camera calibrated in a workshop file has no picture from then, so its first good one has to stand for it."""
    for link in CameraLink.objects.filter(reference="").exclude(source="").select_related("workshop"):
        camera, picture = link.workshop.plan.camera(link.slug), fresh_picture(link)
        can_move = not is_recording(link.source) and scheme_of(link.source) != "simulator"
        if can_move and camera and camera.model() and picture and picture.status == "ok":
            with transaction.atomic():
                if CameraLink.objects.select_for_update().filter(pk=link.pk, reference="").first():
                    make_reference(_store(link, picture.jpeg, _full_size(camera, picture.size_wh)))


def _full_size(camera: Camera, size_wh: tuple[int, int]) -> tuple[int, int]:
    """A scaled copy must not change the size in which another detector's boxes are understood."""
    width, height = camera.image_size
    return camera.image_size if abs(size_wh[0] / size_wh[1] * height / width - 1) <= SAME_SHAPE else size_wh


def _jpeg(image: Image.Image) -> bytes:
    out = BytesIO()
    image.save(out, "JPEG", quality=QUALITY)
    return out.getvalue()


@transaction.atomic
def _store(link: CameraLink, jpeg: bytes, size_wh: tuple[int, int]) -> Still:
    fields = {"jpeg": jpeg, "width": size_wh[0], "height": size_wh[1], "taken": timezone.now()}
    still, _ = link.stills.update_or_create(version=hashlib.sha256(jpeg).hexdigest()[:32], defaults=fields)
    drafts = link.stills.exclude(version=link.reference).order_by("-taken").values_list("pk", flat=True)
    link.stills.filter(pk__in=list(drafts[MOST_DRAFTS:])).delete()
    return still
