from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vision.detection.gestures import train_gestures
from vision.detection.recipes import GESTURES
from vision.labels.reader import read_labels
from vision.training.budget import Budget
from workshop_twin.training.networks import add_network_options, with_network

HELP = "a gesture detector, from a COCO, VOC or YOLO folder"
MINUTES = 20


def add_arguments(parser: ArgumentParser) -> None:
    add_network_options(parser, "the network, on an ImageNet backbone", GESTURES.architecture)


def run(data: Path, out: Path, budget: Budget, **options: Any) -> str:
    report = train_gestures(read_labels(data), out, budget, with_network(GESTURES, options))
    return f"mAP50 on the {report['scored_on']} pictures: {report.get('ap50')}. Threshold: {report['min_score']}."
