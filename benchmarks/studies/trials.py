"""Training one variant of the detector for a fixed CPU time."""

import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from vision.detection.detector import Detector
from vision.detection.export import write_model
from vision.detection.recipes import Recipe
from vision.detection.trainer import learn
from vision.images import read_image
from vision.labels.dataset import Dataset
from vision.training.budget import Budget


def seconds_each(description: str | None, default: float) -> float:
    parser = ArgumentParser(description=description)
    parser.add_argument("--seconds", type=float, default=default, help="CPU time for each variant")
    return float(parser.parse_args().seconds)


@contextmanager
def trained(dataset: Dataset, recipe: Recipe, seconds: float) -> Iterator[tuple[Detector, str]]:
    """The detector, and two table cells: its steps, and its CPU milliseconds a picture."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as name:
        network, report = learn(dataset, Path(name), recipe, Budget(seconds, clock=time.process_time), keep_s=0)
        write_model(network, Path(name))
        detector, image, times = Detector(Path(name)), read_image(dataset.samples[0].path), []
        for _ in range(20):
            began = time.process_time()
            detector.detect(image, 0.3)
            times.append(time.process_time() - began)
        yield detector, f"{report['steps']} | {1000 * min(times):.1f}"
