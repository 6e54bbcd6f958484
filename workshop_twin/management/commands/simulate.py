from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simulator.benches.lessons import write_lessons
from simulator.hall import demo_plan
from simulator.recordings import write_recording
from simulator.sensor import Flaws
from simulator.views import write_views
from simulator.world import MOST_WORKERS, World
from twin.plan.files import read_plan
from vision.errors import InputError
from workshop_twin.command import TwinCommand


def _within(kind: type[int] | type[float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise ArgumentTypeError(f"must be from {least:,} to {most:,}")
        return value

    return number


class Command(TwinCommand):
    help = "Simulate workers in a workshop, and write what its cameras see with the exact truth. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, usual = parser.add_argument, Flaws()
        add("workshop", nargs="?", type=Path, help="a workshop file; default: the demo's hall")
        add("--out", required=True, type=Path, metavar="DIR")
        add("--fps", type=_within(float, 0.1, 60), metavar="N", help="default: each camera's own")
        add("--video", action="append", default=[], metavar="CAMERA", help="also film this camera, or all; repeatable")
        add("--views", type=_within(int, 1, 100_000), metavar="N", help="write N training views (COCO) instead")
        add("--benches", action="store_true", help="write the benches' clips and pictures, to train on, instead")
        for name, kind, default, explanation in (
            ("--minutes", _within(float, 0.01, 10_080), 5, "how long the recording lasts"),
            ("--workers", _within(int, 0, MOST_WORKERS), 40, "how many people there are"),
            ("--seed", _within(int, 0, 2**32), 0, "the same seed gives the same recording"),
            ("--crowd-every", _within(int, 0, 10**6), 180, "seconds between gatherings that break a limit; 0: none"),
            ("--missed", _within(float, 0, 1), usual.missed, "the share of visible people who get no box"),
            ("--noise", _within(float, 0, 1), usual.noise, "the deviation of a box's edges, as a share of its size"),
            ("--false-boxes", _within(float, 0, 100), usual.false_boxes, "for each frame"),
            ("--late", _within(float, 0, 600), usual.late_s, "observations arrive up to this many seconds late"),
        ):
            add(name, type=kind, default=default, metavar="N", help=f"{explanation} (default: {default})")

    def handle(self, *args: Any, workshop: Path | None, out: Path, seed: int, **options: Any) -> None:
        if options["benches"]:
            write_lessons(out, options["minutes"] * 60, seed)
            self.stdout.write(f"Wrote the folders actions, tools and gestures to {out}")
            return
        plan = read_plan(workshop) if workshop else demo_plan()
        if options["views"]:
            people = write_views(plan, out, options["views"], seed)
            self.stdout.write(f"Wrote {options['views']} views with {people} people to {out}")
            return
        written = out / "workshop.json"
        if written.exists() and not read_plan(written).simulated:
            raise InputError(
                "%(file)s is a real workshop and would be overwritten. Choose another --out.", file=written
            )
        world = World(plan, options["workers"], seed, options["minutes"] * 60, options["crowd_every"])
        flaws = Flaws(options["missed"], options["noise"], options["false_boxes"], options["late"])
        write_recording(world, out, flaws, options["fps"], options["video"])
        self.stdout.write(f"Wrote workshop.json, truth.jsonl and observations.jsonl to {out}")
