"""The means of doing harm, each of which reaches only what the fault run has made for itself."""

import errno
import os
import resource
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

DISK_MB = 900  # an edge's stations keep 512 MB free


class Clock:
    """The time of day for processes that have this environment, through libfaketime. It takes a second to change."""

    def __init__(self, file: Path) -> None:
        self._file, self._ahead_s = file, 0
        self.move(0)
        library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
        settings = {"TIMESTAMP_FILE": str(file), "CACHE_DURATION": "1", "DONT_FAKE_MONOTONIC": "1"}
        settings["FORCE_MONOTONIC_FIX"] = "0"  # with it, threads spin while they wait for the interpreter's lock
        named = {f"FAKETIME_{name}": value for name, value in settings.items()}
        self.environment = named | {"LD_PRELOAD": str(library), "NO_FAKE_STAT": "1"} if library else {}

    def move(self, by_s: int) -> None:
        self._ahead_s += by_s
        draft = self._file.with_suffix(".new")
        draft.write_text(f"{self._ahead_s:+}")
        draft.replace(self._file)


class Disk:
    """A small tmpfs. Where mounting is refused, it is a plain folder, and "full" is a limit on the size of files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m,mode=755", "tmpfs", str(folder)]
        self.mounted = subprocess.run(mount, capture_output=True, check=False).returncode == 0
        self._filler = folder / "filler"
        self._limited: list[psutil.Process] = []

    def fill(self, writers: Iterable[psutil.Process], leaving_mb: int = 0) -> None:
        """Call it again to take what has come free."""
        if not self.mounted:
            self._limited = [] if leaving_mb else list(writers)
            self._limit(0)
            return
        assert self.folder.is_mount()
        with self._filler.open("ab") as file:
            try:
                if (room := shutil.disk_usage(self.folder).free - leaving_mb * 2**20) > 0:
                    os.posix_fallocate(file.fileno(), file.tell(), room)
            except OSError as error:
                if error.errno != errno.ENOSPC:  # the twin wrote meanwhile
                    raise

    def clear(self) -> None:
        self._filler.unlink(missing_ok=True)
        self._limit(resource.RLIM_INFINITY)

    def close(self) -> None:
        if self.mounted:
            subprocess.run(["umount", "--lazy", str(self.folder)], check=True)

    def _limit(self, size: int) -> None:
        for process in self._limited:
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
