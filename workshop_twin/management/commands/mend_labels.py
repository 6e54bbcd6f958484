from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vision.detection.detector import SHIPPED_PEOPLE_MODEL, Detector
from vision.detection.mending import mend
from vision.detection.teacher import DEFAULT_TEACHER, Teacher
from vision.errors import InputError
from vision.labels.coco import write_coco
from vision.labels.reader import read_labels
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Have the teacher relabel the people in a set's most doubtful pictures. The set itself is not changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("data", type=Path, help="a COCO, VOC or YOLO folder")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder for the labels")
        parser.add_argument("--worst", type=int, default=500, metavar="N", help="pictures to relabel; default: 500")
        parser.add_argument("--model", type=Path, default=SHIPPED_PEOPLE_MODEL, metavar="DIR", help="picks those")
        parser.add_argument("--teacher", default=DEFAULT_TEACHER, metavar="NAME", help=f"default: {DEFAULT_TEACHER}")

    def handle(self, *args: Any, data: Path, out: Path, worst: int, model: Path, teacher: str, **options: Any) -> None:
        if out.resolve().is_relative_to(data.resolve()):
            raise InputError("%(file)s: choose a folder outside the set, whose own labels stay as they are.", file=out)
        dataset = read_labels(data).people()
        out.mkdir(parents=True, exist_ok=True)
        mended = mend(dataset, Detector(model), Teacher(teacher).people, max(worst, 0))
        write_coco(mended, out / "labels.json", f"Partly model-labelled, by {teacher}")
        before, after = (sum(len(sample.xyxy) for sample in each.samples) for each in (dataset, mended))
        self.stdout.write(f"Wrote {out}: {after} boxes, from {before}.")
