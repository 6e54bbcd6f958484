import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.twin.drawings.files import encoded, glb
from twin.drawings.gltf import check_model
from twin.drawings.pictures import read_picture
from vision.errors import InputError


def sheet():
    """60 × 40, black in the top left quarter."""
    image = Image.new("RGB", (60, 40), "white")
    image.paste("black", (0, 0, 30, 20))
    return image


def quarters(picture):
    return (np.asarray(Image.open(io.BytesIO(picture.data)).convert("L").resize((2, 2), Image.BOX)) < 128).tolist()


def phone_photo():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Phone maker"
    return encoded(sheet().rotate(90, expand=True), "JPEG", exif=exif)


def transparent():
    image = Image.new("RGBA", (60, 40))
    image.paste((0, 0, 0, 255), (0, 0, 30, 20))
    return encoded(image, "PNG")


@pytest.mark.parametrize(
    "make",
    [
        phone_photo,
        transparent,
        lambda: encoded(sheet().convert("CMYK"), "JPEG"),
        lambda: encoded(sheet().convert("1"), "TIFF", compression="group4"),
        lambda: encoded(Image.fromarray(np.asarray(sheet().convert("L"), np.uint16) * 200 + 5000), "PNG"),
        lambda: encoded(sheet(), "PDF"),
    ],
)
def test_a_picture_looks_as_it_does_in_a_viewer(make):
    picture = read_picture(make())
    assert picture.size_px[0] / picture.size_px[1] == pytest.approx(1.5, abs=0.01)
    assert quarters(picture) == [[True, False], [False, False]]
    assert b"Phone maker" not in picture.data


def test_a_page_is_chosen_and_turned():
    pdf = encoded(Image.new("RGB", (60, 40)), "PDF", save_all=True, append_images=[sheet()])
    picture = read_picture(pdf, page=2, quarter_turns=1)
    assert (picture.pages, quarters(picture)) == (2, [[False, True], [False, False]])
    with pytest.raises(InputError, match="no page 3"):
        read_picture(pdf, page=3)


def test_a_large_scan_is_made_small_enough_for_a_phone():
    assert read_picture(encoded(Image.new("1", (8192, 512), 1), "PNG")).size_px == (4096, 256)


@pytest.mark.parametrize("data", [b"", b"plan", b"%PDF-1.7 broken", encoded(sheet(), "PNG")[:60], b"<svg/>"])
def test_what_is_no_picture_is_refused(data):
    with pytest.raises(InputError, match="damaged"):
        read_picture(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (glb(buffers=[{"uri": "hall.bin"}]), "needs another file, hall.bin"),
        (glb(extensionsRequired=["KHR_draco_mesh_compression"]), "without compression"),
        (glb(meshes=[]), "with shapes"),
        (glb()[:-10], "damaged"),
        (b"[]", "damaged"),
    ],
    ids=range(5),
)
def test_a_model_that_the_map_could_not_show_is_refused(data, cause):
    check_model(glb())
    with pytest.raises(InputError, match=cause):
        check_model(data)
