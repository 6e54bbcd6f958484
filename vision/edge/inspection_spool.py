"""Records that wait on disk for the server, and the files that have been judged."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from vision.edge.inspection_protocol import Record

Stamp: TypeAlias = tuple[int, int]  # a file's size and when it last changed, in nanoseconds

MIN_FREE_BYTES = 2**29  # the rest of the disk is left for watching people
CAUGHT_UP = "caught-up"
SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS waiting (id INTEGER PRIMARY KEY, key TEXT UNIQUE, record TEXT, image BLOB, heat BLOB);
    CREATE TABLE IF NOT EXISTS judged (name BLOB PRIMARY KEY, size INTEGER, changed INTEGER);
"""


@dataclass(frozen=True)
class Parcel:
    record: Record
    image: bytes = b""
    heat: bytes = b""


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.filled = threading.Event()
        self._lock = threading.Lock()
        self._db = sqlite3.connect(folder / "spool.sqlite3", timeout=30, check_same_thread=False)
        self._db.executescript(SCHEMA)

    def close(self) -> None:
        self._db.close()

    def has_room(self) -> bool:
        return shutil.disk_usage(self.folder).free > MIN_FREE_BYTES

    def add(self, parcel: Parcel, file: tuple[bytes, Stamp] | None = None) -> None:
        """One transaction, so that after a crash a file is either judged and spooled, or neither."""
        row = (parcel.record.key, parcel.record.model_dump_json(), parcel.image, parcel.heat)
        with self._lock, self._db:
            self._db.execute("INSERT OR IGNORE INTO waiting (key, record, image, heat) VALUES (?, ?, ?, ?)", row)
            if file:
                self._db.execute("REPLACE INTO judged VALUES (?, ?, ?)", (file[0], *file[1]))
        self.filled.set()

    def oldest(self) -> Parcel | None:
        with self._lock:
            row = self._db.execute("SELECT record, image, heat FROM waiting ORDER BY id LIMIT 1").fetchone()
        return Parcel(Record.model_validate_json(row[0]), row[1], row[2]) if row else None

    def remove(self, parcel: Parcel) -> None:
        with self._lock, self._db:
            self._db.execute("DELETE FROM waiting WHERE key = ?", (parcel.record.key,))

    def set_aside(self, parcel: Parcel) -> Path:
        """Keep what the server will never take as plain files, out of the way of the records behind it."""
        target = self.folder / "refused" / parcel.record.key.encode().hex()[:128]
        target.mkdir(parents=True, exist_ok=True)
        (target / "record.json").write_text(parcel.record.model_dump_json(), "utf-8")
        (target / f"image{Path(parcel.record.name).suffix}").write_bytes(parcel.image)
        self.remove(parcel)
        return target

    def judged(self) -> dict[bytes, Stamp]:
        with self._lock:
            return {name: (size, changed) for name, size, changed in self._db.execute("SELECT * FROM judged")}

    def forget(self, names: Iterable[bytes]) -> None:
        with self._lock, self._db:
            self._db.executemany("DELETE FROM judged WHERE name = ?", ((name,) for name in names))

    def caught_up(self) -> float | None:
        """The time up to which the watched folder's files have been judged."""
        with suppress(OSError):
            return (self.folder / CAUGHT_UP).stat().st_mtime
        return None

    def note_caught_up(self, time: float) -> None:
        """As an empty file's date, which takes no room and wears no flash memory out."""
        with suppress(OSError):
            (self.folder / CAUGHT_UP).open("a").close()
            os.utime(self.folder / CAUGHT_UP, (time, time))
