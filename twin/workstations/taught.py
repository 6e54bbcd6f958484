"""What each workstation's models in service can recognise."""

from functools import lru_cache

from twin.registry import store
from twin.registry.models import Task, Version
from twin.workstations.models import Bench
from vision.actions.segments import IDLE
from vision.actions.spec import ActionSpec
from vision.detection.spec import DetectorSpec

RECOGNISERS = (Task.ACTIONS, Task.GESTURES)


def taught(bench: Bench) -> dict[str, tuple[str, ...]]:
    """The classes of each model that the workstation has, by task."""
    live = Version.objects.filter(workshop=bench.workshop_id, subject=bench.slug, task__in=RECOGNISERS, live=True)
    return {task: _classes(task, checksum) for task, checksum in live.values_list("task", "checksum")}


def untaught_steps(bench: Bench, classes: dict[str, tuple[str, ...]]) -> list[str]:
    procedure = bench.procedure
    known = classes.get(procedure.follows, ())
    return list(dict.fromkeys(step.action for step in procedure.steps if step.action not in known))


@lru_cache(maxsize=1024)
def _classes(task: str, checksum: str) -> tuple[str, ...]:
    if (folder := store.find_folder(checksum)) is None:
        return ()
    spec = ActionSpec.read(folder) if task == Task.ACTIONS else DetectorSpec.read(folder)
    return tuple(name for name in spec.classes if name != IDLE)
