"""The one writer of labelled sets."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from vision.labels.coco import coco_files
from vision.labels.dataset import Files, Sample
from vision.labels.voc import voc_files
from vision.labels.yolo import yolo_files

# Each takes samples by the name that their files are to have, less its extension, and the classes in their order.
FORMATS: dict[str, Callable[[Mapping[str, Sample], Sequence[str]], Files]] = {
    "coco": coco_files,
    "voc": voc_files,
    "yolo": yolo_files,
}


class _Outlet(io.RawIOBase):
    """A file that cannot seek, which makes zipfile write straight through."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.pieces.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def zipped(files: Iterable[tuple[str, bytes | Path]]) -> Iterator[bytes]:
    """A ZIP, a file at a time. Pictures are packed already, so they are only stored."""
    outlet = _Outlet()
    with ZipFile(outlet, "w", ZIP_DEFLATED) as archive:
        for name, content in files:
            if isinstance(content, Path):
                archive.write(content, name, ZIP_STORED)
            else:
                archive.writestr(name, content)
            yield outlet.drain()
    yield outlet.drain()
