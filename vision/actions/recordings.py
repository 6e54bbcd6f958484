"""Recognising the actions in a recording, as if it were live."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from vision.actions.announcer import announce
from vision.actions.recogniser import Recogniser
from vision.actions.segments import Segment
from vision.actions.sight import WHOLE, Eyes, Region
from vision.actions.traces import JOINTS_FPS, JOINTS_SUFFIX, read_trace, sights_of
from vision.arrays import Floats


class Reader:
    """For one thread."""

    def __init__(self, folder: Path, each_step: Callable[[], object] = lambda: None) -> None:
        self._each_step = each_step
        self._recogniser = Recogniser(folder)
        self._eyes: Eyes | None = None

    def segments(self, path: Path, region: Region = WHOLE, fps: float = JOINTS_FPS) -> list[Segment]:
        """They cover the whole of it, idle included. ``fps`` is for a file of joints that states none."""
        recogniser = self._recogniser
        if path.suffix.lower() == JOINTS_SUFFIX:
            probabilities = recogniser.over(replace(read_trace(path, fps), tools=None), path)
        else:
            self._eyes = self._eyes or recogniser.eyes()
            recogniser.forget()
            probabilities = map(recogniser.step, sights_of(path, self._eyes, region))
        return announce(self._watched(probabilities), recogniser.spec.classes, recogniser.spec.evidence)

    def _watched(self, probabilities: Iterable[Floats]) -> Iterator[Floats]:
        for each in probabilities:
            self._each_step()
            yield each


def recognise(path: Path, folder: Path, region: Region = WHOLE) -> list[Segment]:
    return Reader(folder).segments(path, region)
