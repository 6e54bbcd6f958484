"""Detecting in a video, a picture or a folder of pictures."""

from collections.abc import Iterator
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, TypeAlias

from vision.boxes import Detections
from vision.cores import side_by_side
from vision.detection.detector import Detector
from vision.detection.lookout import Lookout
from vision.images import IMAGE_SUFFIXES, find_pictures, read_image
from vision.video.decoding import decode, opened
from vision.video.frames import Frame

Line: TypeAlias = dict[str, Any]  # an observation, with its labels and its frame or file


def detect_in(source: Path, detector: Detector, min_score: float) -> Iterator[Line]:
    """A line for each frame or picture, in order. What can be read comes first, and then the error for the rest."""
    camera = source.resolve().name if source.is_dir() else source.stem
    lookout = Lookout(min_score)

    def line(time: float, size_wh: tuple[int, ...], found: Detections, **where: object) -> Line:
        labels = [detector.spec.classes[class_id] for class_id in found.class_ids]
        return {"camera": camera, "time": time, "boxes": found.rows(), "labels": labels, "image_size": size_wh, **where}

    def from_frame(number: int, frame: Frame) -> Line:
        found = lookout.search(detector, frame.render(detector.input_size(frame.size_wh)), frame.size_wh, frame.time)
        return line(round(frame.time, 4), frame.size_wh, found, frame=number)

    def from_file(number: int, path: Path) -> Line:
        image = read_image(path)
        name = path.relative_to(source).as_posix() if source.is_dir() else path.name
        return line(float(number), image.shape[1::-1], detector.detect(image, min_score), file=name)

    if source.is_dir() or source.suffix.lower() in IMAGE_SUFFIXES:
        yield from side_by_side(partial(from_file, *each) for each in enumerate(find_pictures(source)))
    else:
        with opened(str(source)) as container:
            yield from starmap(from_frame, enumerate(decode(container, str(source))))
