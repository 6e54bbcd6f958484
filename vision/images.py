"""Picture files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
from pillow_heif import register_heif_opener

from vision.archives import is_litter
from vision.arrays import Image
from vision.errors import InputError

IMAGE_SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif"})
IMAGE_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "HEIF")
DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError)
EXIF_ORIENTATION = 0x0112
TWELVE_BITS = 4096

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def read_image(path: Path) -> Image:
    """The picture as it is shown."""
    with _opened(path) as picture:
        return upright_bgr(picture, str(path))


def upright_bgr(picture: PIL.Image.Image, name: str) -> Image:
    """Turned by its EXIF orientation, in 8 bits. An alpha channel is dropped, so it hides nothing."""
    if picture.mode in {"I", "F"}:
        raise InputError("%(file)s: its pixels must be whole numbers of 8 or 16 bits", file=name)
    PIL.ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I;16"):
        levels = np.asarray(picture).astype(np.uint16)
        white = TWELVE_BITS - 1 if levels.max() < TWELVE_BITS else 65535  # cameras put 12 bits in a 16-bit file
        return cv2.cvtColor(cv2.convertScaleAbs(levels, alpha=255 / white), cv2.COLOR_GRAY2BGR)
    if picture.mode == "L":
        return cv2.cvtColor(np.asarray(picture), cv2.COLOR_GRAY2BGR)
    return cv2.cvtColor(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def picture_header(path: Path) -> tuple[tuple[int, int], int]:
    """Its width and height as it is shown, and its EXIF orientation, without decoding it."""
    with _opened(path) as file:
        orientation = file.getexif().get(EXIF_ORIENTATION, 1)
        turned = file.format != "TIFF" and orientation in (5, 6, 7, 8)  # Pillow has already turned a TIFF's size
        return (file.height, file.width) if turned else file.size, orientation


def picture_size(path: Path) -> tuple[int, int]:
    return picture_header(path)[0]


@contextmanager
def _opened(path: Path) -> Iterator[PIL.Image.Image]:
    try:
        with path.open("rb") as file, PIL.Image.open(file, formats=IMAGE_FORMATS) as picture:
            yield picture
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError("%(file)s: %(cause)s", file=path, cause=error.strerror) from error
    except (*DECODING_ERRORS, PIL.Image.DecompressionBombError) as error:
        raise InputError("%(file)s: not a picture, or a damaged one", file=path) from error


def find_files(folder: Path, suffixes: frozenset[str] | set[str]) -> list[Path]:
    """Files at any depth, with ``frame-9`` before ``frame-10``, less hidden ones and what systems leave about."""
    found = (
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and not any(map(is_litter, path.relative_to(folder).parts))
        and path.is_file()
    )
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)))


def find_pictures(source: Path) -> list[Path]:
    """A picture, or those of a folder."""
    paths = find_files(source, IMAGE_SUFFIXES) if source.is_dir() else [source]
    if not paths:
        raise InputError("%(file)s: holds no JPEG, PNG, BMP, TIFF or WebP picture.", file=source)
    return paths


def resize(image: Image, size_wh: Sequence[int]) -> Image:
    """Scale without aliasing: halve by averaging, which is quick, until plain interpolation is enough."""
    while image.shape[1] >= 2 * size_wh[0] and image.shape[0] >= 2 * size_wh[1]:
        height, width = image.shape[0] // 2, image.shape[1] // 2
        image = cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size_wh)


def shrunk(image: Image, side_px: int) -> Image:
    """With no side longer than that. One that is small enough is given back, not copied."""
    scale = side_px / max(image.shape[:2])
    return resize(image, [max(1, round(side * scale)) for side in image.shape[1::-1]]) if scale < 1 else image


def jpeg_bytes(image: Image, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def png_bytes(image: Image) -> bytes:
    return cv2.imencode(".png", image)[1].tobytes()


def grey_world(image: Image) -> Image:
    """Take out the colour of the light, on the view that a scene is grey on average."""
    means = np.array(cv2.mean(image)[:3])
    return cv2.transform(image, np.diag(means.mean() / np.maximum(means, 1)))
