"""Pictures of a floor plan, from a photo, a scan, a PDF or a drawing's lines, at a size that any browser can show."""

import io
import warnings
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2
from PIL import Image, ImageOps

from vision.arrays import Floats
from vision.errors import InputError
from vision.images import DECODING_ERRORS, IMAGE_FORMATS

LONGEST_SIDE_PX = 4096
FORMATS = (*IMAGE_FORMATS, "GIF", "AVIF")
LINE_GREY = 128


class Picture(NamedTuple):
    data: bytes
    size_px: tuple[int, int]
    pages: int


def read_picture(data: bytes, page: int = 1, quarter_turns: int = 0) -> Picture:
    """One page as it is shown, turned clockwise. It is encoded afresh, which drops a photo's place and time."""
    image, pages = _pdf_page(data, page) if b"%PDF-" in data[:1024] else _image_page(data, page)
    image = image.rotate(-90 * quarter_turns, expand=True)
    encoded = io.BytesIO()
    if data.startswith(b"\xff\xd8") or data[4:8] == b"ftyp":  # a photo
        image.save(encoded, "JPEG", quality=90)
    else:
        image.save(encoded, "PNG", compress_level=3)
    return Picture(encoded.getvalue(), image.size, pages)


def draw_lines(paths: list[Floats], low: Floats, high: Floats) -> bytes:
    """A PNG of the floor between two corners: grey on transparent, to suit both themes."""
    scale = min(LONGEST_SIDE_PX / (high - low).max(), 100)
    width, height = np.maximum(((high - low) * scale).round(), 1).astype(int)
    canvas = np.zeros((height, width), np.uint8)
    top_left, sixteenths = np.array([low[0], high[1]]), np.array([16, -16]) * scale
    points = [((path - top_left) * sixteenths).clip(-(2**28), 2**28).astype(np.int32) for path in paths]
    cv2.polylines(canvas, points, isClosed=False, color=(255,), thickness=2, lineType=cv2.LINE_AA, shift=4)
    encoded = io.BytesIO()
    Image.fromarray(np.dstack([np.full_like(canvas, LINE_GREY), canvas])).save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()


def _pdf_page(data: bytes, number: int) -> tuple[Image.Image, int]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            _check_page(number, len(document))
            page = document[number - 1]
            bitmap = page.render(scale=(LONGEST_SIDE_PX - 1) / max(page.get_size()))
            return bitmap.to_pil().convert("RGB"), len(document)
    except pypdfium2.PdfiumError:
        raise InputError("The PDF is damaged or has a password. Print it to a new PDF and use that.") from None


def _image_page(data: bytes, number: int) -> tuple[Image.Image, int]:
    try:
        # A scan of an A0 sheet is past the size at which Pillow warns; at twice that it refuses.
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            file = Image.open(io.BytesIO(data), formats=FORMATS)
        pages = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        _check_page(number, pages)
        file.seek(number - 1)
        file.draft(None, (LONGEST_SIDE_PX, LONGEST_SIDE_PX))
        image = ImageOps.exif_transpose(file)
        if image.mode.startswith("I;16"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = image.convert("RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB")
    except Image.DecompressionBombError:
        raise InputError("The picture has more than %(limit)s million pixels. Save it smaller.", limit=178) from None
    except DECODING_ERRORS:
        raise InputError("This is not a DXF, PDF, PNG, JPEG, TIFF or WebP file, or it is damaged.") from None
    image.thumbnail((LONGEST_SIDE_PX, LONGEST_SIDE_PX))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return image, pages


def _check_page(number: int, pages: int) -> None:
    if not 1 <= number <= pages:
        raise InputError("There is no page %(page)s: the file has %(pages)s.", page=number, pages=pages)
