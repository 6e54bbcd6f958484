import json
from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

from twin.plan.files import read_plan
from twin.recordings import in_time_order, replay
from vision.errors import InputError
from vision.progress import progress
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Run the live engine over recorded observations: one snapshot line for each distinct time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workshop", type=Path, help="a workshop file")
        parser.add_argument("observations", type=Path, help="JSON Lines, such as detect writes, in any order")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the JSON Lines file to write")
        parser.add_argument("--skip-unknown", action="store_true", help="leave out cameras that the workshop lacks")

    def handle(self, *args: Any, workshop: Path, observations: Path, out: Path, **options: Any) -> None:
        if out.resolve() in (workshop.resolve(), observations.resolve()):
            raise InputError("%(file)s: the output would overwrite the source.", file=out)
        plan = read_plan(workshop)
        ticks = replay(plan, in_time_order(plan, observations, skip_unknown=options["skip_unknown"]))
        first = next(ticks)  # a file that cannot be read leaves an earlier output as it is
        out.parent.mkdir(parents=True, exist_ok=True)
        uncalibrated = set()
        with out.open("w", encoding="utf-8") as file:
            for tick in progress(chain([first], ticks), "Replaying", unit=" snapshots"):
                file.write(json.dumps(tick.snapshot, separators=(",", ":")) + "\n")
                uncalibrated |= {slug for slug, c in tick.snapshot["cameras"].items() if c["status"] == "uncalibrated"}
        for slug in sorted(uncalibrated):
            self.stderr.write(f"Camera {slug} has no calibration, so its boxes were not counted.")
        for slug, camera in tick.snapshot["cameras"].items():
            if camera["disagrees"]:
                self.stderr.write(f"Camera {slug} disagrees with other cameras: calibrate it again.")
