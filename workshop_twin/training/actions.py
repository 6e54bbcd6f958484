from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

import cv2

from vision.actions.clips import read_clips
from vision.actions.spec import Recipe, Variant
from vision.actions.traces import JOINTS_FPS
from vision.actions.trainer import train_actions
from vision.training.budget import Budget

HELP = "an action model, from a segments.csv beside videos or .npz files of joints"
MINUTES = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--variant",
        choices=get_args(Variant),
        default="attention",
        help="the GRU with workpiece attention (default), the GRU alone, or a per-frame network",
    )
    parser.add_argument("--hands", action="store_true", help="also read 21 joints of each hand")
    parser.add_argument("--encoder", type=Path, metavar="DIR", help="from `train tools`; default: an ImageNet backbone")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep the videos' features here for the next run")
    parser.add_argument("--steps", type=int, metavar="N", help="default: by the length of the clips")
    parser.add_argument("--fps", type=float, default=JOINTS_FPS, help="of .npz files that state none; default: 30")


def run(data: Path, out: Path, budget: Budget, fps: float, **options: Any) -> str:
    cv2.setNumThreads(1)
    recipe = Recipe(**{name: options[name] for name in Recipe.__match_args__})
    report = train_actions(read_clips(data, fps), out, budget, recipe)
    scores, left_out = report["held_out"], report["clips"]["left_out_for_time"]
    summary = "There were too few clips to score it."
    if scores:
        summary = f"On clips held apart: frame accuracy {scores['frame_accuracy']}, segment F1 {scores['f1']}."
    return summary + (f" {left_out} clips were left out for lack of time." if left_out else "")
