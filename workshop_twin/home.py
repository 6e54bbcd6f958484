"""TWIN_HOME: the folder for the database, media and the secret key."""

import os
import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def find_home() -> Path:
    return Path(os.environ.get("TWIN_HOME") or user_data_path("workshop-twin", appauthor=False)).expanduser().resolve()


@cache
def secret_key(home: Path) -> str:
    """This installation's key, made on first use and readable only by its owner."""
    path = home / "secret-key"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()
