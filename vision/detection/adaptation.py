"""From unlabelled footage to a fitted detector: choose varied frames, let the teacher label them, and fit."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2

from vision.arrays import Image
from vision.boxes import Detections
from vision.detection.fitting import fit_people
from vision.detection.trainer import Report, write_report
from vision.detection.variety import most_varied, thumbnail
from vision.images import IMAGE_SUFFIXES, find_pictures, read_image, resize
from vision.labels.coco import write_coco
from vision.labels.dataset import Sample, collect
from vision.labels.reader import read_labels
from vision.training.budget import Budget
from vision.video.decoding import decode, opened

MOST_CANDIDATES = 1000
MOST_LABELLED = 400
LEAST_LABELLED = 8
READING_SHARE = 0.15  # of the time, at most
LABELLING_SHARE = 0.3
KEY_FRAMES_FROM_S = 10 * 60  # in longer videos only those are read, so that the time reaches to the end
SIDE_PX = 1280


def _pictures(source: Path) -> Iterator[Callable[[], Image]]:
    if source.is_dir() or source.suffix.lower() in IMAGE_SUFFIXES:
        paths = find_pictures(source)
        yield from (partial(read_image, path) for path in paths[:: len(paths) // MOST_CANDIDATES + 1])
        return
    with opened(str(source)) as container:
        if (container.duration or 0) > KEY_FRAMES_FROM_S * 1e6:
            container.streams.video[0].cctx.skip_frame = "NONKEY"
        yield from (partial(frame.render, frame.size_wh) for frame in decode(container, str(source)))


def candidates(source: Path, budget: Budget) -> list[tuple[Image, bytes]]:
    """Thumbnail and JPEG of frames spread evenly over the footage."""
    kept: list[tuple[Image, bytes]] = []
    stride, until_s = 1, budget.left_s * (1 - READING_SHARE)
    for number, read in enumerate(_pictures(source)):
        if number % stride:
            continue
        image = read()
        scale = min(1.0, SIDE_PX / max(image.shape))
        image = resize(image, [round(side * scale) for side in image.shape[1::-1]])
        kept.append((thumbnail(image), cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()))
        if len(kept) == MOST_CANDIDATES:
            kept, stride = kept[::2], stride * 2
        budget.report("reading")
        if budget.left_s < until_s and len(kept) >= LEAST_LABELLED:
            break
    return kept


def label_frames(
    frames: list[tuple[Image, bytes]], folder: Path, teacher: Callable[[Image], Detections], budget: Budget
) -> None:
    """Write a COCO folder of the most varied frames, as many as the teacher manages in its share of the time."""
    folder.mkdir(parents=True, exist_ok=True)
    labelled, until_s = [], budget.left_s * (1 - LABELLING_SHARE)
    for index in most_varied([small for small, _ in frames], MOST_LABELLED):
        path = folder / f"{index}.jpg"
        path.write_bytes(frames[index][1])
        labelled.append((path, [("person", box) for box in teacher(read_image(path)).xyxy.tolist()], False))
        budget.report("labelling")
        if budget.left_s < until_s and len(labelled) >= LEAST_LABELLED:
            break
    write_coco(collect(labelled, ["person"]), folder / "annotations.json", "Model-labelled frames")


def adapt(
    source: Path,
    folder: Path,
    budget: Budget,
    load_teacher: Callable[[], Callable[[Image], Detections]],
    start_from: Path,
    rehearsal: Callable[[], Sequence[Sample]],
) -> Report:
    """An interrupted run keeps its labelled frames for the next. A finished one leaves no picture behind."""
    work = folder / ".frames"
    note, origin = work / "source", f"{source.resolve()} {source.stat().st_mtime_ns}"
    if not (note.exists() and note.read_text("utf-8") == origin):
        frames = candidates(source, budget)
        shutil.rmtree(work, ignore_errors=True)
        label_frames(frames, work, load_teacher(), budget)
        note.write_text(origin, "utf-8")
    samples = read_labels(work).samples
    report = fit_people(samples, folder, budget, start_from, rehearsal())
    report["labels"] = {"by": "model-labelled", "frames": len(samples), "people": sum(len(s.xyxy) for s in samples)}
    write_report(folder, report)
    shutil.rmtree(work)
    return report
