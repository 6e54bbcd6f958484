"""Samples' picture files. Each sample has its own, which all start with the same name."""

import io
import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from django.conf import settings

from vision.arrays import Image
from vision.drafts import draft_of
from vision.home import check_room
from vision.images import EXIF_ORIENTATION, jpeg_bytes, png_bytes, read_image, resize, shrunk
from vision.inspection.pictures import decode_picture

QUALITY = 92
THUMBNAIL_PX = 360
FINGERPRINT_WH = (48, 32)
SAME_WITHIN = 14  # grey levels, in every cell of the fingerprint; someone who moves by their own width changes more
SHOWN_AS_IT_IS = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp"}


@dataclass(frozen=True)
class Picture:
    """Upright, and in a format that browsers show."""

    data: bytes
    suffix: str
    size_wh: tuple[int, int]
    fingerprint: bytes


def prepare(source: bytes | Image, name: str = "", *, lossless: bool = False) -> Picture:
    """A file's bytes are kept as they are where they can be."""
    if isinstance(source, bytes):
        image = decode_picture(source, name, min_side_px=1)
        with PIL.Image.open(io.BytesIO(source)) as header:
            form = "JPEG" if header.format == "MPO" else header.format or ""
            plain = header.mode in ("L", "RGB") and header.getexif().get(EXIF_ORIENTATION, 1) == 1
        if plain and (suffix := SHOWN_AS_IT_IS.get(form)):
            return Picture(source, suffix, (image.shape[1], image.shape[0]), fingerprint(image))
        lossless = form not in ("JPEG", "HEIF")
    else:
        image = source
    data, suffix = (png_bytes(image), ".png") if lossless else (jpeg_bytes(image, QUALITY), ".jpg")
    return Picture(data, suffix, (image.shape[1], image.shape[0]), fingerprint(image))


def fingerprint(image: Image) -> bytes:
    small = resize(image, FINGERPRINT_WH)
    return (small if small.ndim == 2 else cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)).tobytes()


def look_alike(first: bytes, second: bytes) -> bool:
    change = np.frombuffer(first, np.uint8).astype(int) - np.frombuffer(second, np.uint8)
    flicker = np.clip(np.median(change), -SAME_WITHIN, SAME_WITHIN)
    return bool(np.abs(change - flicker).max() <= SAME_WITHIN)


def root() -> Path:
    return Path(settings.MEDIA_ROOT) / "samples"


def save(picture: Picture) -> str:
    key = uuid.uuid4().hex
    path = root() / key[:2] / (key + picture.suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    check_room(path.parent)
    path.write_bytes(picture.data)
    return path.relative_to(root()).as_posix()


def neighbour_path(file: str, number: int) -> Path:
    return _companions(file) / f"{number}.jpg"


def save_neighbour(file: str, number: int, frame: bytes | Image) -> int:
    """Returns its size in bytes. Bytes are taken to be a JPEG."""
    _companions(file).mkdir(exist_ok=True)
    return neighbour_path(file, number).write_bytes(frame if isinstance(frame, bytes) else jpeg_bytes(frame, QUALITY))


def thumbnail(file: str) -> bytes:
    path = (root() / file).with_suffix(".thumb")
    if not path.exists():
        with draft_of(path) as draft:  # another request may be reading the same thumbnail
            draft.write_bytes(jpeg_bytes(shrunk(read_image(root() / file), THUMBNAIL_PX), 80))
    return path.read_bytes()


def remove_neighbours(file: str) -> None:
    shutil.rmtree(_companions(file), ignore_errors=True)


def remove(file: str) -> None:
    remove_neighbours(file)
    (root() / file).with_suffix(".thumb").unlink(missing_ok=True)
    (root() / file).unlink(missing_ok=True)


def _companions(file: str) -> Path:
    return (root() / file).with_suffix(".near")
