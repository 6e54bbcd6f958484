from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from simulator.rehearsal import rehearsal_samples
from vision.detection.adaptation import adapt
from vision.detection.detector import SHIPPED_PEOPLE_MODEL
from vision.detection.teacher import DEFAULT_TEACHER, Teacher
from vision.errors import InputError
from vision.labels.reader import read_labels
from vision.video.addresses import redact, scheme_of
from workshop_twin.budgets import budget_of
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Fit the person detector to unlabelled footage. Run it again to resume after an interruption."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("source", help="a video, or a folder of pictures")
        add("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
        add("--minutes", type=float, default=10, metavar="N", help="all told; default: 10")
        add("--teacher", default=DEFAULT_TEACHER, metavar="NAME", help="a Hugging Face detector, or its folder")
        add("--start-from", type=Path, default=SHIPPED_PEOPLE_MODEL, metavar="DIR", help="default: the shipped model")
        add("--rehearse", type=Path, metavar="DATA", help="labelled people from elsewhere; default: simulated ones")

    def handle(self, *args: Any, source: str, out: Path, minutes: float, rehearse: Path | None, **options: Any) -> None:
        if scheme_of(source):
            raise InputError("%(source)s: adapt reads files; a live camera is fitted by itself.", source=redact(source))
        with budget_of(minutes) as budget:
            own = read_labels(rehearse).people().samples if rehearse else None
            report = adapt(
                Path(source),
                out,
                budget,
                lambda: Teacher(options["teacher"]).label,
                options["start_from"],
                lambda: own or rehearsal_samples(),
            )
        self.stdout.write(f"Wrote {out}, fitted to {report['labels']['frames']} model-labelled frames.")
