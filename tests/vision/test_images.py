import cv2
import numpy as np
import pytest
from PIL import Image

from twin.drawings.pictures import read_picture as read_plan_picture
from vision.errors import InputError
from vision.images import EXIF_ORIENTATION, find_pictures, picture_size, read_image
from vision.inspection.pictures import read_picture

GREY = np.kron(np.array([[30, 90, 150], [210, 240, 60]], np.uint8), np.ones((32, 32), np.uint8))


def save_on_its_side(path, mode):
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 6
    Image.fromarray(np.rot90(GREY).copy()).convert(mode).save(path, exif=exif.tobytes(), quality=95)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("照片.JPG", "RGB"), ("a.jfif", "CMYK"), ("IMG_1.HEIC", "RGB"), ("a.png", "RGBA"), ("a.webp", "L")],
)
def test_a_phone_photo_is_upright_to_every_reader(tmp_path, name, mode):
    save_on_its_side(tmp_path / name, mode)
    (path,) = find_pictures(tmp_path)
    plan = cv2.imdecode(np.frombuffer(read_plan_picture(path.read_bytes()).data, np.uint8), cv2.IMREAD_COLOR)
    assert picture_size(path) == (96, 64)
    for image in (read_image(path), read_picture(path), plan):
        assert cv2.absdiff(image[..., 1], GREY).mean() < 3


def test_twelve_bits_in_a_file_of_sixteen_are_not_black(tmp_path):
    Image.fromarray(GREY.astype(np.uint16) * 16).save(tmp_path / "a.tif")
    assert cv2.absdiff(read_image(tmp_path / "a.tif")[..., 0], GREY).max() <= 1


@pytest.mark.parametrize("name", ["a.jpg", "a.heic"])
def test_a_photo_that_is_cut_short_is_refused(tmp_path, name):
    save_on_its_side(path := tmp_path / name, "RGB")
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.raises(InputError, match="damaged"):
        read_image(path)


def test_what_systems_leave_in_a_folder_is_not_a_picture_of_it(tmp_path):
    root = tmp_path / ".work"
    for name in ("a.jpg", "._a.jpg", "__MACOSX/b.jpg", ".ipynb_checkpoints/a-checkpoint.jpg", "@eaDir/a.jpg/THUMB.jpg"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    assert find_pictures(root) == [root / "a.jpg"]
