"""Pictures from outside: checked for size before they are decoded, and refused by name."""

import io
from pathlib import Path

from PIL import Image as Pillow
from PIL import ImageSequence

from vision.arrays import Image
from vision.errors import InputError
from vision.images import DECODING_ERRORS, IMAGE_FORMATS, upright_bgr

MAX_BYTES = 256 * 2**20
MAX_PIXELS = 80_000_000
MIN_SIDE_PX = 32


def decode_picture(data: bytes, name: str, min_side_px: int = MIN_SIDE_PX) -> Image:
    """The picture as it is shown, in 8-bit BGR."""
    check_bytes(len(data), name)
    try:
        with Pillow.open(io.BytesIO(data), formats=IMAGE_FORMATS) as picture:
            _check_header(picture, name, min_side_px)
            return upright_bgr(picture, name)
    except Pillow.DecompressionBombError:
        raise _too_many_pixels(name) from None
    except DECODING_ERRORS as error:
        raise InputError("%(file)s: not a JPEG, PNG, BMP or TIFF picture, or a damaged one", file=name) from error


def read_picture(path: Path) -> Image:
    return decode_picture(read_bytes(path, str(path)), str(path))


def read_bytes(path: Path, name: str) -> bytes:
    try:
        check_bytes(path.stat().st_size, name)
        return path.read_bytes()
    except OSError as error:
        raise InputError("%(file)s: %(cause)s", file=name, cause=error.strerror) from error


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError("%(file)s: larger than %(limit)s MB", file=name, limit=MAX_BYTES // 2**20)


def _too_many_pixels(name: str) -> InputError:
    return InputError("%(file)s: larger than %(limit)s megapixels", file=name, limit=MAX_PIXELS // 10**6)


def _check_header(picture: Pillow.Image, name: str, min_side_px: int) -> None:
    size = picture.size
    if size[0] * size[1] > MAX_PIXELS:
        raise _too_many_pixels(name)
    if min(size) < min_side_px:
        raise InputError("%(file)s: each side needs at least %(limit)s pixels", file=name, limit=min_side_px)
    if picture.format == "TIFF":  # a smaller page is a thumbnail; any other would pass unseen
        pages = ImageSequence.Iterator(picture)
        if any(page.tell() and page.width * page.height >= size[0] * size[1] / 2 for page in pages):
            raise InputError("%(file)s: holds several pages; save each as its own picture", file=name)
        picture.seek(0)
