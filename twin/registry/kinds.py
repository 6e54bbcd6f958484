"""What the registry needs to know of each task. Its app registers that in ``AppConfig.ready``."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.exceptions import PermissionDenied
from django.utils import translation

from twin.accounts.callers import may
from twin.accounts.roles import Needed, Role
from twin.layout.models import Workshop
from twin.registry.models import Slot, Task, Version
from vision.errors import InputError

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

KEEPERS = (Role.SAFETY, Role.QUALITY)  # each for the tasks whose kind names it


@dataclass(frozen=True)
class Kind:
    task: Task
    role: Needed  # who may train, deploy and import
    check: Callable[[Path], object]  # opens a model folder without torch, or raises InputError
    subjects: Callable[[Workshop], Mapping[str, str]] = lambda workshop: {"": ""}  # names by slug
    shipped: Path | None = None
    measures: Mapping[str, "StrOrPromise"] = field(default_factory=dict)  # labels; the first score is the headline
    import_onnx: Callable[[Path, Path], object] | None = None  # makes a model folder of a user's ONNX file
    panel: str = ""  # a template for the version's page
    panel_context: Callable[[Version], Mapping[str, object]] = lambda version: {}

    def label_message(self, measure: str) -> dict[str, str]:
        """A measure's label as a message that can be stored, and translated when it is read."""
        with translation.override(None):
            return {"text": str(self.measures.get(measure, measure))}


kinds: dict[str, Kind] = {}


def register_kind(kind: Kind) -> None:
    kinds[kind.task] = kind


def slots_of(workshop: Workshop) -> dict[Slot, str]:
    """Each slot that the workshop has now, with its subject's name."""
    return {
        Slot(workshop, task, subject): name
        for task in Task
        if task in kinds
        for subject, name in kinds[task].subjects(workshop).items()
    }


def find_slot(workshop: Workshop, task: str, subject: str) -> Slot:
    if task not in kinds or subject not in kinds[task].subjects(workshop):
        raise InputError("This workshop has no model for “%(name)s”.", name=f"{task}/{subject}".rstrip("/"))
    return Slot(workshop, Task(task), subject)


def may_keep(caller: object, task: str) -> bool:
    return may(caller, kinds[task].role if task in kinds else Role.ADMIN, writing=True)


def require_keeper(caller: object, task: str) -> None:
    if not may_keep(caller, task):
        raise PermissionDenied
