"""Detecting in a video, a picture or a folder of pictures."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from vision.boxes import Detections
from vision.cores import usable_cores
from vision.detection.detector import Detector
from vision.errors import InputError
from vision.images import IMAGE_SUFFIXES, find_pictures, read_image
from vision.video.decoding import decode, opened
from vision.video.frames import Frame

Line: TypeAlias = dict[str, Any]  # an observation, with its labels and its frame or file


def detect_in(source: Path, detector: Detector, min_score: float) -> Iterator[Line]:
    """A line for each frame or picture, in order. What can be read comes first, and then the error for the rest."""
    camera = source.resolve().name if source.is_dir() else source.stem

    def line(time: float, size_wh: tuple[int, ...], found: Detections, **where: object) -> Line:
        labels = [detector.spec.classes[class_id] for class_id in found.class_ids]
        return {"camera": camera, "time": time, "boxes": found.rows(), "labels": labels, "image_size": size_wh, **where}

    def from_frame(number: int, frame: Frame) -> Line:
        found = detector.detect_scaled(frame.render(detector.input_size(frame.size_wh)), frame.size_wh, min_score)
        return line(round(frame.time, 4), frame.size_wh, found, frame=number)

    def from_file(number: int, path: Path) -> Line:
        image = read_image(path)
        name = path.relative_to(source).as_posix() if source.is_dir() else path.name
        return line(float(number), image.shape[1::-1], detector.detect(image, min_score), file=name)

    if source.is_dir() or source.suffix.lower() in IMAGE_SUFFIXES:
        yield from _side_by_side(partial(from_file, *each) for each in enumerate(find_pictures(source)))
    else:
        with opened(str(source)) as container:
            yield from _side_by_side(partial(from_frame, *each) for each in enumerate(decode(container, str(source))))


def _side_by_side(jobs: Iterable[Callable[[], Line]]) -> Iterator[Line]:
    """Use every core, holding only a few frames at a time."""
    cores = usable_cores()
    waiting: deque[Future[Line]] = deque()
    errors: list[InputError] = []

    def collect(leave: int) -> Iterator[Line]:
        while len(waiting) > leave:
            try:
                yield waiting.popleft().result()
            except InputError as error:
                errors.append(error)

    with ThreadPoolExecutor(cores) as pool:
        try:
            for job in jobs:
                waiting.append(pool.submit(job))
                yield from collect(2 * cores)
        except Exception:
            yield from collect(0)
            raise
        yield from collect(0)
    if len(errors) > 1:
        raise InputError("%(first)s (and %(count)s more)", first=errors[0], count=len(errors) - 1)
    if errors:
        raise errors[0]
