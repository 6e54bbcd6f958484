"""Picture files."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from vision.arrays import Image
from vision.errors import InputError

IMAGE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"})
EXIF_ORIENTATION = 0x0112


def read_image(path: Path) -> Image:
    """The picture as it is shown, that is, turned by its EXIF orientation."""
    try:
        image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except OSError as error:
        raise InputError("%(file)s: %(cause)s", file=path, cause=error.strerror) from error
    except cv2.error:
        image = None
    if image is None:
        raise InputError("%(file)s: not a picture, or a damaged one", file=path)
    return image


def picture_size(path: Path) -> tuple[int, int]:
    """Its width and height as it is shown, without decoding it."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as file:
            # Pillow has already turned a TIFF's size.
            turned = file.format != "TIFF" and file.getexif().get(EXIF_ORIENTATION) in (5, 6, 7, 8)
            return (file.height, file.width) if turned else file.size
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError) as error:
        raise InputError("%(file)s: not a picture, or a damaged one", file=path) from error


def find_files(folder: Path, suffixes: frozenset[str] | set[str]) -> list[Path]:
    """Files at any depth, with ``frame-9`` before ``frame-10``; hidden ones, as macOS leaves in ZIPs, are left out."""
    found = (
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes and not path.name.startswith(".") and path.is_file()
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


def grey_world(image: Image) -> Image:
    """Take out the colour of the light, on the view that a scene is grey on average."""
    means = np.array(cv2.mean(image)[:3])
    return cv2.transform(image, np.diag(means.mean() / np.maximum(means, 1)))
