"""A model folder as one ZIP, named by a checksum of what it holds."""

import hashlib
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import IO

from vision.errors import InputError


def _files(folder: Path) -> dict[str, Path]:
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file()))


def checksum(folder: Path) -> str:
    """SHA-256 over each file's name and content."""
    whole = hashlib.sha256()
    for name, path in _files(folder).items():
        with path.open("rb") as file:
            whole.update(name.encode() + b"\0" + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def pack(folder: Path, target: Path | IO[bytes]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in _files(folder).items():
            archive.write(path, name)


def unpack(source: IO[bytes], folder: Path, expected: str) -> None:
    """Make ``folder`` from our own server's ZIP. It appears whole and checked, or not at all."""
    partial = Path(tempfile.mkdtemp(prefix=".partial-", dir=folder.parent))
    try:
        with zipfile.ZipFile(source) as archive:
            archive.extractall(partial)
        if checksum(partial) != expected:
            raise zipfile.BadZipFile
        partial.rename(folder)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError("The model %(name)s arrived damaged.", name=expected[:12]) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
