"""A watched folder: which of its pictures are new and whole. Nothing in it is ever changed."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vision.archives import is_litter
from vision.edge.inspection_spool import Stamp
from vision.errors import InputError
from vision.images import IMAGE_SUFFIXES

SETTLE_S = 0.5  # a file that has not changed for this long is tried
PATIENCE_S = 30.0  # and one that still cannot be read after this long is refused
RETRY_S = 2.0


@dataclass
class Arrival:
    name: bytes  # below the folder, as the file system spells it
    stamp: Stamp
    since_s: float  # when it was first seen so
    due_s: float
    came_s: float  # when it was written, which is what its record's time and batch go by

    def put_off(self, now_s: float) -> bool:
        """Try it again later, unless its writer has had time enough."""
        self.due_s = now_s + RETRY_S
        return now_s - self.since_s < PATIENCE_S


class WatchedFolder:
    def __init__(self, root: Path, judged: dict[bytes, Stamp], looked_s: float | None = None) -> None:
        """``looked_s`` is as ``caught_up_s`` last gave it. Without it, what is there already counts as just come."""
        self.root = root
        self._judged, self._looked_s = judged, looked_s
        self._arrivals: dict[bytes, Arrival] = {}

    def look(self, now_s: float) -> tuple[list[Arrival], set[bytes]]:
        """The files to try, oldest first, and the names of judged ones that have gone."""
        if not os.access(self.root, os.R_OK | os.X_OK) or not self.root.is_dir():
            raise InputError("%(file)s: the watched folder is missing or cannot be read.", file=self.root)
        present = dict(self._files())
        gone = self._judged.keys() - present.keys() if present else set()  # an unmounted share looks empty
        for name in gone:
            del self._judged[name]
        before, self._arrivals = self._arrivals, {}
        for name, stamp in present.items():
            if self._judged.get(name) != stamp:
                known = before.get(name)
                self._arrivals[name] = known if known and known.stamp == stamp else self._arrival(name, stamp, now_s)
        self._looked_s = now_s
        due = [arrival for arrival in self._arrivals.values() if arrival.due_s <= now_s]
        return sorted(due, key=lambda arrival: (arrival.stamp[1], arrival.name)), gone

    def caught_up_s(self, now_s: float) -> float:
        """Every file that came before this has been judged."""
        waiting = [each.came_s for each in self._arrivals.values() if self._judged.get(each.name) != each.stamp]
        return min([now_s if self._looked_s is None else self._looked_s, *waiting])

    def path(self, arrival: Arrival) -> Path:
        return self.root / os.fsdecode(arrival.name)

    def unchanged(self, arrival: Arrival) -> bool:
        try:
            return _stamp(self.path(arrival).stat()) == arrival.stamp
        except OSError:
            return False

    def done(self, arrival: Arrival) -> None:
        self._judged[arrival.name] = arrival.stamp

    def _arrival(self, name: bytes, stamp: Stamp, now_s: float) -> Arrival:
        """A copy may keep its original's time of change, but not its ctime. That is by the clock of the folder's
        machine, so it is believed only as far as it lies between the last look and this one."""
        arrival = Arrival(name, stamp, now_s, now_s + SETTLE_S, now_s)
        if self._looked_s is not None:
            with suppress(OSError):
                age_s = time.time() - self.path(arrival).stat().st_ctime
                arrival.came_s = min(now_s, max(self._looked_s, now_s - age_s))
        return arrival

    def _files(self, below: str = "") -> Iterator[tuple[bytes, Stamp]]:
        """Hidden files and folders are where copying tools keep what they have not finished."""
        with suppress(OSError), os.scandir(self.root / below) as entries:
            for entry in entries:
                if is_litter(entry.name):
                    continue
                with suppress(OSError):  # it may go at any moment
                    if entry.is_dir(follow_symlinks=False):
                        yield from self._files(f"{below}{entry.name}/")
                    elif entry.name.lower().endswith(tuple(IMAGE_SUFFIXES)) and entry.is_file():
                        yield os.fsencode(below + entry.name), _stamp(entry.stat())


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns
