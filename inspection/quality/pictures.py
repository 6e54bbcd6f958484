"""Records' pictures on disk. The original's bytes are kept as they came."""

import hashlib
import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.utils import timezone

from inspection.quality.shelves import Shelves, media_root
from twin.layout.installation import owns_media
from twin.layout.models import Workshop
from vision.arrays import Image
from vision.errors import InputError
from vision.home import check_room
from vision.images import jpeg_bytes, shrunk
from vision.inspection.pictures import decode_picture

HOUR_FOLDER = "%Y-%m/%d/%H"
SIDES_PX = {"view": 4096, "thumbnail": 240}
DRAWN_ON_DEMAND_PX = 500_000  # larger pictures have their view and thumbnail stored
SUFFIXES = {
    b"\xff\xd8": ".jpg",
    b"\x89P": ".png",
    b"BM": ".bmp",
    b"II": ".tif",
    b"MM": ".tif",
    b"RI": ".webp",
    b"\0\0": ".heic",
}


@dataclass(frozen=True)
class Kept:
    picture: str = ""
    digest: str = ""
    width: int = 0
    height: int = 0
    has_heat: bool = False


def name_of(picture: str, companion: str = "") -> str:
    return str(PurePosixPath(picture).with_suffix(f".{companion}")) if companion else picture


def path_of(picture: str, companion: str = "") -> Path:
    """Where it is until it is archived, which is for at least a day. Older ones are read through ``Shelves``."""
    return media_root() / name_of(picture, companion)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def keep(workshop: Workshop, data: bytes, image: Image, heat_png: bytes | None) -> Kept:
    """A folder for each hour, so that none grows without end and old ones can be moved whole."""
    picture = f"{workshop.pk}/{timezone.now():{HOUR_FOLDER}}/{uuid.uuid4().hex}{SUFFIXES.get(data[:2], '')}"
    path_of(picture).parent.mkdir(parents=True, exist_ok=True)
    check_room(path_of(picture).parent)
    path_of(picture).write_bytes(data)
    if heat_png:
        path_of(picture, "heat").write_bytes(heat_png)
    height, width = image.shape[:2]
    if width * height > DRAWN_ON_DEMAND_PX:
        for kind in SIDES_PX:
            path_of(picture, kind).write_bytes(_jpeg(image, kind))
    return Kept(picture, digest_of(data), width, height, bool(heat_png))


def discard(picture: str) -> None:
    for companion in ("", "heat", *SIDES_PX) if picture else ():
        path_of(picture, companion).unlink(missing_ok=True)


def shown(picture: str, kind: str) -> bytes:
    """A JPEG for browsers, which cannot show every original."""
    shelves = Shelves()
    with suppress(InputError):
        return shelves.read(name_of(picture, kind))
    return _jpeg(decode_picture(shelves.read(picture), picture), kind)


def clear_removed_workshops(root: Path) -> None:
    if not owns_media():
        return
    for folder in root.glob("[0-9]*"):
        if folder.name.isdecimal() and not Workshop.objects.filter(pk=folder.name).exists():
            shutil.rmtree(folder, ignore_errors=True)


def _jpeg(image: Image, kind: str) -> bytes:
    return jpeg_bytes(shrunk(image, SIDES_PX[kind]), 92 if kind == "view" else 80)
