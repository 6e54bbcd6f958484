"""The paper's VGG16 on NEU for a fixed CPU time, scored on the fifth that is kept apart."""

import tempfile
import time
from pathlib import Path

import torch

from benchmarks.studies.defects import neu
from benchmarks.studies.trials import seconds_each
from vision.inspection.training.central import train_central
from vision.training.budget import Budget


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    budget = Budget(seconds_each(__doc__, 450), clock=time.process_time)
    with tempfile.TemporaryDirectory() as name:
        report = train_central(neu(), Path(name), budget)
    confusion = report.pop("confusion")
    print(report)
    print(
        f"\n| truth, and found as | {' | '.join(confusion['classes'])} |\n"
        + "|---" * (len(confusion["classes"]) + 1)
        + "|"
    )
    for name, row in zip(confusion["classes"], confusion["matrix"], strict=True):
        print(f"| {name} | {' | '.join(map(str, row))} |")


if __name__ == "__main__":
    main()
