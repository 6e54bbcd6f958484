import logging
import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vision.errors import InputError
from vision.inspection.examples import read_examples
from vision.inspection.results import GOOD
from vision.inspection.spec import BOXES_FOLDER, CLASSES_FILE, FINE_FILE, InspectionSpec, write_report
from vision.inspection.training.backbones import write_fine_network
from vision.inspection.training.boxes import has_boxes, train_boxes
from vision.inspection.training.central import train_central
from vision.inspection.training.edge import train_defects
from vision.training.budget import Budget

log = logging.getLogger("twin.training")

HELP = "an inspection model, from a COCO, VOC or YOLO folder or a folder for each class (good/ may be the only one)"
MINUTES = 30
PICTURE_S, GOOD_PICTURE_S = 0.07, 0.5  # kept back from the boxes for each picture, with room for a slow machine
LEAST_BOXES_S = 90
LEAST_FINE_S = 45


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--central", action="store_true", help="train the central model, VGG16, and not the edge's")
    parser.add_argument("--start-from", type=Path, metavar="DIR", help="an edge model whose classes are kept")
    parser.add_argument("--no-boxes", action="store_true", help="train no box detector, which takes most of the time")
    parser.add_argument("--quick", action="store_true", help="learn good surface without DINOv2: faster, less keen")


def run(data: Path, out: Path, budget: Budget, start_from: Path | None, **options: Any) -> str:
    if options["central"] and (start_from or options["no_boxes"] or options["quick"]):
        raise InputError("--central goes with none of --start-from, --no-boxes and --quick.")
    examples = read_examples(data)
    if options["central"]:
        return _summary(train_central(examples, out, budget))
    if start_from:
        InspectionSpec.read(start_from, "edge")
        if start_from.resolve() == out.resolve():
            raise InputError("%(file)s: the new model would overwrite the one that it starts from.", file=out)
    good = sum(example.label == GOOD for example in examples)
    keep_s = min(budget.left_s / 2, 20 + PICTURE_S * len(examples) + GOOD_PICTURE_S * good)
    boxes = None
    if has_boxes(examples) and not options["no_boxes"]:
        if budget.left_s - keep_s >= LEAST_BOXES_S:
            boxes = train_boxes(examples, out, budget, start_from, keep_s)
        else:
            log.warning("There is too little time to learn boxes. Give more --minutes for them.")
    if (out / BOXES_FOLDER).is_dir() and not boxes and (out / CLASSES_FILE).exists():
        shutil.rmtree(out / BOXES_FOLDER)  # an earlier model's
    (out / FINE_FILE).unlink(missing_ok=True)
    if good and not options["quick"] and budget.left_s >= LEAST_FINE_S:
        out.mkdir(parents=True, exist_ok=True)
        try:
            write_fine_network(out / FINE_FILE)
        except InputError as error:
            log.warning("%s The good surface is learned without it, as with --quick.", error)
    report = train_defects(examples, out, budget, start_from)
    if boxes:
        write_report(out, report | {"boxes": boxes["held_out"]})
    return _summary(report) + (f" Boxes on held-out pictures: {boxes['held_out'] or 'none'}." if boxes else "")


def _summary(report: dict[str, Any]) -> str:
    lines = ["Learned " + ", ".join(f"{name} ({count})" for name, count in report["pictures"].items()) + "."]
    if report["accuracy"] is not None:
        lines.append(f"Accuracy ({report['method']}): {report['accuracy']:.2%}.")
    if report.get("left_out"):
        lines.append(f"Left out, with too few pictures: {', '.join(report['left_out'])}.")
    return " ".join(lines)
