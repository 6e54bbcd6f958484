import io
import zipfile

import pytest

from vision.archives import MB, ZipLimits, open_zip, unpack_zip
from vision.errors import InputError


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_files_stay_in_their_folder_and_what_systems_leave_behind_is_dropped(tmp_path):
    names = ["../up.txt", "/top.txt", "set\\a.txt", "set/", "__MACOSX/set/._a.txt", "set/.DS_Store", "Thumbs.db"]
    unpack_zip(io.BytesIO(zip_of(dict.fromkeys(names, "x"))), "a.zip", tmp_path / "out")
    found = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file())
    assert found == ["out/set/a.txt", "out/top.txt", "out/up.txt"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_names_are_read_as_windows_and_macos_write_them(encoding):
    name = "划痕.jpg".encode(encoding)
    with open_zip(io.BytesIO(zip_of({"n" * len(name): "x"}).replace(b"n" * len(name), name)), "a.zip") as members:
        assert [(member.name, member.read()) for member in members] == [("划痕.jpg", b"x")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zip_of({"a": bytes(MB), "b": bytes(MB), "c": b"x"}), "unpacks to more than 2 MB"),
        (zip_of(dict.fromkeys("abcd", "")), "holds more than 3 files"),
        (zip_of({"a": "x"})[:-30], "not a ZIP file"),
    ],
    ids=["size", "count", "cut"],
)
def test_a_zip_past_its_limits_is_refused_before_anything_is_unpacked(tmp_path, data, cause):
    with pytest.raises(InputError, match=f"a.zip: .*{cause}"):
        unpack_zip(io.BytesIO(data), "a.zip", tmp_path, ZipLimits(files=3, total_mb=2))
    assert not any(tmp_path.iterdir())


def test_a_bad_file_is_refused_by_name_and_the_others_stay_readable():
    files = {"large": bytes(MB + 1), "liar": bytes(70_000), "good": b"fine"}
    data = zip_of(files).replace((70_000).to_bytes(4, "little"), (7).to_bytes(4, "little"))
    with open_zip(io.BytesIO(data), "a.zip", ZipLimits(file_mb=1)) as (large, liar, good):
        for member, cause in ((large, "large: it is larger than 1 MB"), (liar, "liar: it is damaged")):
            with pytest.raises(InputError, match=cause):
                member.read()
        assert good.read() == b"fine"
