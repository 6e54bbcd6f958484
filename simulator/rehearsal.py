"""Simulated people in all sorts of clothes, poses and places, for a detector that is being fitted to one site."""

from filelock import FileLock

from simulator.hall import demo_plan
from simulator.views import write_views
from vision.downloads.places import cache_folder
from vision.labels.dataset import Sample
from vision.labels.reader import read_labels

VIEWS = 60
SEED = 2


def rehearsal_samples() -> list[Sample]:
    """They are drawn once, and kept in the user's cache folder."""
    cache = cache_folder()
    folder = cache / f"rehearsal-{SEED}-{VIEWS}"
    with FileLock(cache / "rehearsal.lock"):
        if not (folder / "complete").exists():
            write_views(demo_plan(), folder, VIEWS, SEED)
            (folder / "complete").touch()
    return read_labels(folder).samples
