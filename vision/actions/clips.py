"""Recordings with their actions marked: a ``segments.csv`` beside videos or ``.npz`` files of joints."""

import os
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from vision.actions.segments import IDLE, Segment
from vision.actions.sight import WHOLE, Region
from vision.actions.spec import STEP_S
from vision.actions.traces import JOINTS_FPS, JOINTS_SUFFIX, joints_rate, read_arrays
from vision.errors import InputError
from vision.images import find_files
from vision.tables import Row, read_table
from vision.video.addresses import VIDEO_FILE_SUFFIXES

RECORDING_SUFFIXES = VIDEO_FILE_SUFFIXES | {JOINTS_SUFFIX}
TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls"}
COLUMNS = {
    "file": ("file name", "video", "clip", "文件"),
    "start": ("start time", "from", "开始"),
    "end": ("end time", "stop", "to", "结束"),
    "action": ("label", "class", "动作"),
    "subject": ("person", "worker", "人员"),
}
IDLE_NAMES = {IDLE, "空闲"}
MAX_NAME, MAX_PATH = 100, 1000


@dataclass(frozen=True)
class Clip:
    path: Path
    segments: tuple[Segment, ...]  # unmarked time is idle
    subject: str = ""
    held_out: bool = False  # scored, and never learned from
    region: Region = WHOLE
    name: str = ""
    fps: float = JOINTS_FPS  # of a file of joints that states none

    @property
    def is_video(self) -> bool:
        return self.path.suffix.lower() != JOINTS_SUFFIX


def read_clips(data: Path, fps: float = JOINTS_FPS) -> list[Clip]:
    """``data`` is the table or its folder. Without one, files of joints may hold ``labels``, one for each frame."""
    if not data.exists():
        raise InputError("%(file)s: no such file or folder.", file=data)
    inside = sorted(data.iterdir()) if data.is_dir() else []
    tables = (path for path in inside if path.stem.lower() == "segments" and path.suffix.lower() in TABLE_SUFFIXES)
    if table := (next(tables, None) if data.is_dir() else data):
        try:
            return _listed_clips(table, fps)
        except InputError as error:
            raise InputError("%(file)s: %(cause)s", file=table, cause=error) from error
    if not (paths := find_files(data, {JOINTS_SUFFIX})):
        raise InputError("%(file)s: holds no segments.csv with the columns file, start, end and action.", file=data)
    return [_labelled_joints(path, fps) for path in paths]


def _listed_clips(table: Path, fps: float) -> list[Clip]:
    rows = read_table(table.read_bytes(), COLUMNS, ("file", "start", "end", "action"))
    if not rows:
        raise InputError("It lists no segment.")
    by_name = defaultdict(list)
    for path in find_files(table.parent, RECORDING_SUFFIXES):
        for name in (path.name, path.stem):
            by_name[_folded(name)].append(path)
    spellings = dict.fromkeys(IDLE_NAMES, IDLE)
    marked: dict[Path, list[tuple[Segment, Row]]] = defaultdict(list)
    for row in rows:
        path = _named_file(row, table.parent, by_name)
        if not 0 < len(action := " ".join(row.text("action").split())) <= MAX_NAME:
            raise InputError("Line %(line)s: name the action, in up to %(most)s letters.", line=row.line, most=MAX_NAME)
        segment = Segment(_seconds(row, "start"), _seconds(row, "end"), spellings.setdefault(_folded(action), action))
        if not 0 <= segment.start < segment.end:
            raise InputError("Line %(line)s: a segment starts at zero or later, and ends after that.", line=row.line)
        marked[path].append((segment, row))
    return [_clip(path, sorted(pairs, key=lambda pair: pair[0].start), fps) for path, pairs in marked.items()]


def _folded(text: str) -> str:
    """One spelling for any case, for full-width letters and digits, and for the split accents of macOS."""
    return unicodedata.normalize("NFKC", text).casefold()


def _named_file(row: Row, folder: Path, by_name: dict[str, list[Path]]) -> Path:
    """By its path, or else by its name alone, as tables are often made on another machine."""
    name = row.text("file").replace("\\", "/")[:MAX_PATH]
    if os.path.isfile(named := folder / name):  # noqa: PTH113 - Path.is_file raises on an overlong name
        return named
    if not (paths := by_name.get(_folded(named.name))):
        raise InputError("Line %(line)s: there is no file “%(name)s”.", line=row.line, name=name)
    if len(paths) > 1:
        raise InputError("Line %(line)s: “%(name)s” is in several folders. Give its path.", line=row.line, name=name)
    return paths[0]


def _seconds(row: Row, column: str) -> float:
    """Seconds, or a time as a player shows it."""
    if clock := re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)", _folded(row.text(column))):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    return row.number(column)


def _clip(path: Path, marked: list[tuple[Segment, Row]], fps: float) -> Clip:
    for (first, row), (second, other) in pairwise(marked):
        if first.end - second.start > STEP_S and first != second:
            raise InputError(
                "The segments of lines %(first)s and %(second)s overlap.", first=row.line, second=other.line
            )
    subject = next((_folded(row.text("subject")) for _, row in marked if row.text("subject")), "")
    return Clip(path, tuple(dict.fromkeys(segment for segment, _ in marked)), subject, fps=fps)


def _labelled_joints(path: Path, fps: float) -> Clip:
    arrays = read_arrays(path)
    labels, joints = arrays.get("labels"), arrays.get("joints")
    if labels is None or joints is None or not labels.ndim or labels.shape != joints.shape[:1]:
        raise InputError("%(file)s: it needs a segments.csv beside it, or “labels” with one for each frame.", file=path)
    rate, segments, at = joints_rate(arrays, path, fps), [], 0
    for label, run in groupby(labels.tolist()):
        start, at = at, at + len(list(run))
        if label and str(label).casefold() not in IDLE_NAMES:
            segments.append(Segment(start / rate, at / rate, str(label)))
    return Clip(path, tuple(segments), fps=fps)
