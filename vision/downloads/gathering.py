"""Copying downloaded models into one folder, as plain files that survive a USB stick."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from vision.downloads import hub, pose


def gather_hub_model(name: str, folder: Path) -> int:
    """Gives the bytes copied, as does ``gather_pose_models``."""
    source = hub.fetch(name)
    return _copy((source / file for file in hub.in_order([each.name for each in source.iterdir()])), folder / name)


def gather_pose_models(folder: Path) -> int:
    return _copy([pose.fetch(name) for name in pose.SHA256], folder)


def _copy(files: Iterable[Path], folder: Path) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    copied = [shutil.copyfile(file, folder / ".partial").replace(folder / file.name) for file in files]
    return sum(file.stat().st_size for file in copied)
