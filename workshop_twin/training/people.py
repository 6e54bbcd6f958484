from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from vision.detection.detector import SHIPPED_PEOPLE_MODEL
from vision.detection.recipes import PEOPLE
from vision.detection.spec import DetectorSpec
from vision.detection.trainer import train_detector
from vision.errors import InputError
from vision.labels.reader import read_labels
from vision.training.budget import Budget
from workshop_twin.training.networks import add_network_options, asks_for_network, with_network

HELP = "the person detector, from a COCO, VOC or YOLO folder"
MINUTES = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--finish-with", type=Path, metavar="DATA", help="pictures to mix into the last part")
    parser.add_argument("--start-from", type=Path, metavar="DIR", help="a model folder; default: the shipped one")
    add_network_options(parser, "a new network on an ImageNet backbone, if any of these is given", PEOPLE.architecture)


def run(
    data: Path, out: Path, budget: Budget, finish_with: Path | None, start_from: Path | None, **options: Any
) -> str:
    if not asks_for_network(options):
        start_from = start_from or SHIPPED_PEOPLE_MODEL
        recipe = replace(PEOPLE, start_from=start_from, input_pixels=DetectorSpec.read(start_from).input_pixels)
    elif start_from:
        raise InputError("--start-from keeps that model's network, so it cannot go with a new network's options.")
    else:
        recipe = with_network(PEOPLE, options)
    dataset = read_labels(data).people()
    mixed_in = read_labels(finish_with).people().samples if finish_with else []
    report = train_detector(dataset, out, replace(recipe, mixed_in=mixed_in), budget)
    return f"Held-out pictures: {report['held_out'] or 'none'}."
