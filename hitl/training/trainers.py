"""How each task trains and scores. Its app registers that in ``AppConfig.ready``, naming torch code by dotted path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from hitl.training.judging import Judge
from hitl.training.models import Rules, Run
from twin.layout.models import Workshop
from twin.registry.models import Slot, Task, Version
from twin.registry.store import folder_of
from twin.registry.versions import storable
from vision.training.budget import Budget

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Noted = TypeVar("Noted")


@dataclass(frozen=True)
class Trainer:
    task: Task
    train: str  # (session) -> Trained; writes a model folder at session.folder
    score: str  # (session, folder) -> scores on data that the candidate did not learn from
    judge: Judge
    minutes: float = 30
    loss_below: float | None = None  # the default of the first stop rule
    oscillation: bool = True  # and of the second
    obstacle: Callable[[Slot], "StrOrPromise"] = lambda slot: ""  # why it cannot train yet


@dataclass(frozen=True)
class Trained:
    data: Mapping[str, object] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)


@dataclass
class Session:
    """What a trainer and a scorer work with. After a crash they are called again, with the same folders and notes."""

    run: Run
    budget: Budget
    live: Version | None

    @property
    def slot(self) -> Slot:
        return self.run.slot

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.run.options)

    @property
    def folder(self) -> Path:
        return self.run.folder / "model"

    @property
    def scratch(self) -> Path:
        return self.run.folder / "scratch"

    @property
    def live_folder(self) -> Path | None:
        return folder_of(self.live) if self.live else None

    def remember(self, name: str, make: Callable[[], Noted]) -> Noted:
        """A JSON value that is made once a run, such as which samples are kept apart."""
        if name not in self.run.notes:
            self.run.notes[name] = storable(make())
            Run.objects.filter(pk=self.run.pk).update(notes=self.run.notes)
        return cast(Noted, self.run.notes[name])


trainers: dict[str, Trainer] = {}


def register_trainer(trainer: Trainer) -> None:
    trainers[trainer.task] = trainer


def rules_of(workshop: Workshop, task: str) -> Rules:
    trainer = trainers[task]
    return Rules.objects.filter(workshop=workshop, task=task).first() or Rules(
        workshop=workshop,
        task=task,
        minutes=trainer.minutes,
        loss_below=trainer.loss_below,
        oscillation=trainer.oscillation,
    )
