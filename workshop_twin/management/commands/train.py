from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vision.training.budget import REPORT_FILE
from workshop_twin.budgets import budget_of
from workshop_twin.command import TwinCommand
from workshop_twin.training import actions, defects, gestures, people, tools

TASKS = {"people": people, "gestures": gestures, "defects": defects, "actions": actions, "tools": tools}


class Command(TwinCommand):
    help = "Train a model and write its folder, with a report. Run it again to resume after an interruption."

    def add_arguments(self, parser: ArgumentParser) -> None:
        tasks = parser.add_subparsers(dest="task", required=True)
        for name, task in TASKS.items():
            own = tasks.add_parser(name, help=task.HELP, description=f"Train {task.HELP}.")
            own.add_argument("data", type=Path, help="what to learn from")
            own.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
            own.add_argument(
                "--minutes", type=float, default=task.MINUTES, metavar="N", help="all told; default: %(default)s"
            )
            task.add_arguments(own)

    def handle(self, *args: Any, task: str, data: Path, out: Path, minutes: float, **options: Any) -> None:
        with budget_of(minutes) as budget:
            summary = TASKS[task].run(data, out, budget, **options)
        self.stdout.write(f"Wrote {out}. {summary} See {out / REPORT_FILE}.")
