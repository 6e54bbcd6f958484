import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vision.detection.anchors import MAX_K
from vision.detection.detector import SHIPPED_PEOPLE_MODEL
from vision.detection.spec import Architecture
from vision.detection.trainer import REPORT_FILE, Recipe, train_detector
from vision.errors import InputError
from vision.labels.reader import read_labels
from vision.progress import progress
from vision.training.loop import Progress
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Train a model and write its folder, with a report. Run it again to resume after an interruption."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", choices=["people"])
        parser.add_argument("data", type=Path, help="a COCO, VOC or YOLO folder")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
        parser.add_argument("--minutes", type=float, default=30, metavar="N", help="all told; default: 30")
        parser.add_argument("--finish-with", type=Path, metavar="DATA", help="pictures to mix into the last part")
        parser.add_argument("--start-from", type=Path, metavar="DIR", help="a model folder; default: the shipped one")
        new = parser.add_argument_group("a new network on an ImageNet backbone, if any of these is given")
        new.add_argument("--backbone", metavar="NAME", help=f"a timm model, such as {Architecture().backbone}")
        new.add_argument("--merges", type=int, choices=range(4), help="the pyramid's depth; default: 2")
        new.add_argument("--no-se", dest="squeeze_excite", action="store_const", const=False, help="leave out SE")
        new.add_argument("--anchors", type=int, choices=range(1, MAX_K + 1), metavar="K", help="default: from the data")

    def handle(self, *args: Any, data: Path, out: Path, minutes: float, **options: Any) -> None:
        if not 0 < minutes <= 100_000:
            raise InputError("--minutes must be above zero.")
        chosen = {name: options[name] for name in Architecture.model_fields if options.get(name) is not None}
        is_new = bool(chosen or options["anchors"])
        if is_new and options["start_from"]:
            raise InputError("--start-from keeps that model's network, so it cannot go with a new network's options.")
        dataset = read_labels(data).people()
        finish_with = read_labels(options["finish_with"]).people().samples if options["finish_with"] else []
        recipe = Recipe(
            minutes * 60 - time.process_time(),  # loading torch and the labels counts too
            Architecture(**chosen),
            options["anchors"],
            None if is_new else options["start_from"] or SHIPPED_PEOPLE_MODEL,
            finish_with,
        )
        with progress(range(100), "Training", bar_format="{l_bar}{bar}| {remaining} left{postfix}") as bar:

            def show(now: Progress, total_s: float) -> None:
                bar.set_postfix_str(f"step {now.step}, loss {now.loss:.3f}", refresh=False)
                bar.update(min(100, 100 * now.elapsed_s / total_s) - bar.n)

            report = train_detector(dataset, out, recipe, show)
        self.stdout.write(f"Wrote {out}. Held-out pictures: {report['held_out'] or 'none'}. See {out / REPORT_FILE}.")
