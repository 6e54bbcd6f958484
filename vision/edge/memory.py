"""The server's last answer to a question, kept on disk, so that stations restart while the server is away."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Generic

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from vision.edge.client import Answer
from vision.errors import InputError, Refused


class Remembered(Generic[Answer]):
    def __init__(
        self, ask: Callable[[], Answer], shape: TypeAdapter[Answer], file: Path, warn: Callable[[InputError], None]
    ) -> None:
        self._ask, self._shape, self._file, self._warn = ask, shape, file, warn
        self._answer: Answer | None = None
        with suppress(OSError, ValidationError):
            self._answer = shape.validate_json(file.read_bytes())
        self._stored = self._answer

    def newest(self) -> Answer | None:
        try:
            answer = self._ask()
        except Refused:
            self._file.unlink(missing_ok=True)
            raise
        except InputError as error:
            self._warn(error)
            return self._answer
        self._answer = answer
        if answer != self._stored:
            with suppress(OSError):  # a full disk must not stop the watching
                self._file.touch(mode=0o600)  # sources hold passwords
                self._file.write_bytes(self._shape.dump_json(answer))
                self._stored = answer
        return answer


def claim_folder(home: Path) -> tuple[Path, BaseFileLock]:
    """A folder of this edge's own, for as long as it holds the lock: several may share one machine."""
    for number in count(1):
        folder = home / str(number)
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout):
            return folder, FileLock(folder / "lock", timeout=0, thread_local=False).acquire().lock
    raise AssertionError
