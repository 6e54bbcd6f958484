import json
from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

import cv2

from vision.detection.detector import SHIPPED_PEOPLE_MODEL, Detector
from vision.detection.recordings import detect_in
from vision.errors import InputError
from vision.progress import progress
from vision.video.addresses import redact, scheme_of
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Write one observation line for every frame of a video, or every picture of a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help="a video, a picture or a folder of pictures")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the JSON Lines file to write")
        parser.add_argument("--model", type=Path, default=SHIPPED_PEOPLE_MODEL, metavar="DIR", help="default: people")
        parser.add_argument("--min-score", type=float, default=0.05, metavar="S", help="0 to 1; default: 0.05")

    def handle(self, *args: Any, source: str, out: Path, model: Path, min_score: float, **options: Any) -> None:
        if not 0 <= min_score <= 1:
            raise InputError("--min-score must be from 0 to 1.")
        if scheme_of(source):
            raise InputError("%(source)s: detect reads files; add a camera to a workshop.", source=redact(source))
        if out.resolve() == Path(source).resolve():
            raise InputError("%(file)s: the output would overwrite the source.", file=out)
        cv2.setNumThreads(1)
        lines = detect_in(Path(source), Detector(model), min_score)
        first = next(lines)  # a source that cannot be read leaves an earlier output as it is
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("w", encoding="utf-8") as file:
            for line in progress(chain([first], lines), "Detecting", unit=" frames"):
                file.write(json.dumps(line) + "\n")
