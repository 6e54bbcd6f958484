import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from simulator.steel import steel_picture
from vision.errors import InputError
from vision.inspection.pictures import decode_picture, read_picture

PICTURE = steel_picture(0, (96, 64))
GREY = PICTURE[..., 0]


def saved(pixels, kind, **options):
    file = io.BytesIO()
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(file, kind, **options)
    return file.getvalue()


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return saved(GREY, "PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + saved(GREY, "PNG")[33:]


def turned(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(np.rot90(GREY).copy(), kind, exif=exif, **({"quality": 100} if kind == "JPEG" else {}))


SAME = {
    "grey PNG": saved(GREY, "PNG"),
    "colour BMP": saved(PICTURE, "BMP"),
    "palette PNG": saved(Image.fromarray(GREY).convert("P"), "PNG"),
    "PNG with alpha": saved(Image.fromarray(GREY).convert("RGBA"), "PNG"),
    "16-bit PNG": saved(GREY.astype(np.uint16) * 257, "PNG"),
    "16-bit TIFF": saved(GREY.astype(np.uint16) * 257, "TIFF", compression="tiff_lzw"),
    "big-endian TIFF": saved((GREY.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
    "12 bits in 16": saved(GREY.astype(np.uint16) * 16, "TIFF"),
    "16-bit colour PNG": cv2.imencode(".png", PICTURE.astype(np.uint16) * 257)[1].tobytes(),
    "16-bit colour TIFF": cv2.imencode(".tif", PICTURE.astype(np.uint16) * 257)[1].tobytes(),
    "TIFF with a thumbnail": saved(GREY, "TIFF", save_all=True, append_images=[Image.new("L", (8, 8))]),
    "turned JPEG": turned("JPEG"),
    "turned TIFF": turned("TIFF"),
}
REFUSED = {
    "empty": (b"", "damaged"),
    "text": (b"part,batch\n", "damaged"),
    **{
        f"half a {kind}": ((data := saved(GREY, kind))[: len(data) // 2], "damaged")
        for kind in ("JPEG", "PNG", "BMP", "TIFF")
    },
    "GIF": (saved(GREY, "GIF"), "not a JPEG"),
    "too large": (png_claiming(9000, 9000), "80 megapixels"),
    "far too large": (png_claiming(10**5, 10**5), "80 megapixels"),
    "too small": (saved(GREY[:8], "PNG"), "at least 32"),
    "two pages": (saved(GREY, "TIFF", save_all=True, append_images=[Image.fromarray(GREY)]), "several pages"),
    "floats": (saved(GREY.astype(np.float32), "TIFF"), "whole numbers"),
}


@pytest.mark.parametrize("case", SAME)
def test_a_picture_is_the_same_however_it_was_saved(case):
    image = decode_picture(SAME[case], "a")
    assert (image.shape, image.dtype) == (PICTURE.shape, np.uint8)
    assert cv2.absdiff(image, PICTURE).max() <= 2


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_picture_is_refused_by_name(case):
    data, cause = REFUSED[case]
    with pytest.raises(InputError, match=f"^coil/7.png: .*{cause}"):
        decode_picture(data, "coil/7.png")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.tif").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(InputError, match=r"big\.tif: larger than 256 MB"):
        read_picture(tmp_path / "big.tif")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "TIFF"])
def test_a_damaged_header_gives_a_picture_or_a_refusal_and_nothing_else(kind):
    random, whole, refused = np.random.default_rng(0), saved(GREY, kind), 0
    for _ in range(100):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(0, 130, 2)] = random.integers(0, 256, 2)
        try:
            assert decode_picture(data.tobytes(), "a").shape[2] == 3
        except InputError:
            refused += 1
    assert refused
