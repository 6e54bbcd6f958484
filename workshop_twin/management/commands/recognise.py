import csv
import threading
from argparse import ArgumentParser, BooleanOptionalAction
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2

from twin.spreadsheets import csv_cell
from vision.actions.clips import RECORDING_SUFFIXES
from vision.actions.recordings import Reader
from vision.actions.segments import IDLE, Segment
from vision.actions.spec import STEP_S, ActionSpec
from vision.actions.traces import JOINTS_FPS
from vision.cores import usable_cores
from vision.errors import InputError, raise_first
from vision.images import find_files
from vision.progress import progress
from vision.training.budget import Cancelled
from vision.video.addresses import redact, scheme_of
from workshop_twin.command import TwinCommand

COLUMNS = ("file", "start", "end", "action", "announced", "confidence")


class Command(TwinCommand):
    help = "Recognise the actions in recordings online, frame by frame, and write their segments as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help="a video, an .npz file of joints, or a folder of them")
        parser.add_argument("--model", type=Path, required=True, metavar="DIR", help="from `train actions`")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the CSV file to write")
        parser.add_argument(
            "--idle", action=BooleanOptionalAction, help="list idle time too; default: if the training data did"
        )
        parser.add_argument("--fps", type=float, default=JOINTS_FPS, help="of .npz files that state none; default: 30")

    def handle(
        self, *args: Any, source: str, model: Path, out: Path, idle: bool | None, fps: float, **options: Any
    ) -> None:
        if scheme_of(source):
            raise InputError(
                "%(source)s: recognise reads files; give a camera to a workstation.", source=redact(source)
            )
        root, spec = Path(source), ActionSpec.read(model)
        paths = find_files(root, RECORDING_SUFFIXES) if root.is_dir() else [root]
        if not paths:
            raise InputError("%(file)s: holds no video, and no .npz file of joints.", file=root)
        if out.resolve() in {path.resolve() for path in paths}:
            raise InputError("%(file)s: the output would overwrite the source.", file=out)
        cv2.setNumThreads(1)
        found, errors = recognise_all(paths, model, fps)
        if found:  # a source that cannot be read leaves an earlier output as it is
            out.parent.mkdir(parents=True, exist_ok=True)
            with out.open("w", encoding="utf-8", newline="") as file:
                table = csv.writer(file)
                table.writerow(COLUMNS)
                table.writerows(
                    cells(path.relative_to(root).as_posix() if root.is_dir() else path.name, segment)
                    for path, segments in found.items()
                    for segment in segments
                    if segment.action != IDLE or (spec.idle_is_marked if idle is None else idle)
                )
        raise_first(errors)


def cells(file: str, segment: Segment) -> list[object]:
    return [csv_cell(cell) for cell in (file, *(getattr(segment, column) for column in COLUMNS[1:]))]


def recognise_all(paths: list[Path], model: Path, fps: float) -> tuple[dict[Path, list[Segment]], list[InputError]]:
    """On every core. One bad file does not cost the others their results."""
    local, stop, found, errors = threading.local(), threading.Event(), {}, []
    bar = progress(iter(paths), "Recognising", bar_format="{desc}: {n:.0f} s of recordings in {elapsed}")

    def each_step() -> None:
        bar.update(STEP_S)
        if stop.is_set():
            raise Cancelled

    def read(path: Path) -> list[Segment]:
        local.reader = reader = getattr(local, "reader", None) or Reader(model, each_step)
        return reader.segments(path, fps=fps)

    with bar, ThreadPoolExecutor(usable_cores()) as pool:
        try:
            for path, job in [(path, pool.submit(read, path)) for path in paths]:
                try:
                    found[path] = job.result()
                except InputError as error:
                    errors.append(error)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return found, errors
