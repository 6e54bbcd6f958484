"""ZIP files from users, read within limits."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from vision.errors import InputError

MB = 2**20
UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1
LITTER = frozenset({"__MACOSX", "Thumbs.db", "desktop.ini", "$RECYCLE.BIN", "@eaDir", "#recycle"})


@dataclass(frozen=True)
class ZipLimits:
    files: int = 50_000
    file_mb: int = 256
    total_mb: int = 4096


LIMITS = ZipLimits()


@dataclass(frozen=True)
class Member:
    """One file of a ZIP. Reading a bad one raises, and leaves the others readable."""

    name: str  # a relative path with forward slashes, which cannot lead out of a folder
    archive: ZipFile
    entry: ZipInfo
    limit_mb: int

    def read(self) -> bytes:
        if self.entry.file_size > self.limit_mb * MB:
            raise InputError("%(file)s: it is larger than %(limit)s MB", file=self.name, limit=self.limit_mb)
        if self.entry.flag_bits & ENCRYPTED_FLAG:
            raise InputError("%(file)s: it has a password", file=self.name)
        # zipfile bounds the output of these two methods alone.
        if self.entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError("%(file)s: it is not packed with Deflate; make an ordinary ZIP", file=self.name)
        try:
            with self.archive.open(self.entry) as stream:
                return stream.read(self.entry.file_size + 1)  # a file that lies about its size fails its checksum
        except (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, zlib.error) as error:
            raise InputError("%(file)s: it is damaged in the ZIP", file=self.name) from error


@contextmanager
def open_zip(file: Path | IO[bytes], name: str, limits: ZipLimits = LIMITS) -> Iterator[list[Member]]:
    """Its files, less folders and hidden ones. A ZIP past the limits is refused before anything is unpacked."""
    try:
        archive = ZipFile(file)
    except (BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise InputError("%(file)s: not a ZIP file, or a damaged one", file=name) from error
    with archive:
        members = [
            Member(path, archive, entry, limits.file_mb) for entry in archive.infolist() if (path := _path_of(entry))
        ]
        if len(members) > limits.files:
            raise InputError("%(file)s: it holds more than %(limit)s files", file=name, limit=limits.files)
        if sum(member.entry.file_size for member in members) > limits.total_mb * MB:
            raise InputError("%(file)s: it unpacks to more than %(limit)s MB", file=name, limit=limits.total_mb)
        yield members


def unpack_zip(file: Path | IO[bytes], name: str, folder: Path, limits: ZipLimits = LIMITS) -> None:
    with open_zip(file, name, limits) as members:
        for member in members:
            path = folder / member.name
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(member.read())
            except OSError as error:
                raise InputError("%(file)s: %(cause)s", file=member.name, cause=error.strerror) from error


def is_litter(name: str) -> bool:
    """A hidden file or folder, or one that macOS, Windows or a file server leaves among people's own."""
    return name.startswith(".") or name in LITTER


def _path_of(entry: ZipInfo) -> str:
    name = entry.filename if entry.flag_bits & UTF8_FLAG else _unmarked(entry.filename)
    name = name.replace("\\", "/")
    parts = [part for part in PurePosixPath(name.lstrip("/")).parts if part != ".."]
    return "" if any(map(is_litter, parts)) or name.endswith("/") else "/".join(parts)


def _unmarked(name: str) -> str:
    """Neither macOS nor Chinese Windows marks the encoding of the names in its ZIPs."""
    for encoding in ("utf-8", "gb18030"):
        with suppress(UnicodeError):
            return name.encode("cp437").decode(encoding)
    return name
