"""TWIN_HOME: the folder for the database, media and the secret key."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from vision.errors import InputError

LEFT_FOR_ALARMS_BYTES = 64 * 2**20


def find_home() -> Path:
    return Path(os.environ.get("TWIN_HOME") or user_data_path("workshop-twin", appauthor=False)).expanduser().resolve()


def make_home(home: Path) -> Path:
    """Readable only by its owner, as the database holds cameras' passwords."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


@contextmanager
def only_twin(home: Path) -> Iterator[None]:
    try:
        with FileLock(home / "serve.lock", timeout=0):
            yield
    except Timeout:
        raise InputError(
            "A twin is already running from %(home)s. Stop it, or give this one another TWIN_HOME.", home=home
        ) from None


@cache
def secret_key(home: Path) -> str:
    """This installation's key, made on first use."""
    path = make_home(home) / "secret-key"
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()


def note_url(home: Path, url: str) -> None:
    """So that a command run later can print a link that works."""
    (home / "url").write_text(url)


def noted_url(home: Path) -> str:
    path = home / "url"
    return path.read_text() if path.exists() else "http://127.0.0.1:8000"


def check_room(folder: Path) -> None:
    """Before storing a picture. It fails as on a full disk, while the database can still take alarms."""
    if shutil.disk_usage(folder).free < LEFT_FOR_ALARMS_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
