from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vision.actions.encoders import BACKBONE
from vision.actions.segmenter import train_tools
from vision.labels.reader import read_labels
from vision.training.budget import Budget

HELP = "a tool encoder for `train actions --encoder`, from a COCO or YOLO folder with polygons"
MINUTES = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--backbone", default=BACKBONE, metavar="NAME", help="a timm model; default: %(default)s")


def run(data: Path, out: Path, budget: Budget, backbone: str, **options: Any) -> str:
    scores = train_tools(read_labels(data), out, budget, backbone)["held_out"]
    return f"Mean IoU on pictures held apart: {scores['mean_iou']}." if scores else "Too few pictures to score it."
