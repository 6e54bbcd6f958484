"""What each task tells the queue about itself. Tasks register in ``AppConfig.ready``."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, TypeAlias

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from hitl.review.models import Item, Sample
from hitl.review.shapes import Shape
from twin.accounts.audit import Actor
from twin.accounts.callers import may
from twin.accounts.roles import Needed, Role
from twin.layout.models import Workshop
from twin.registry.models import Slot, Task
from vision.errors import InputError

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Text: TypeAlias = "StrOrPromise"

REVIEWERS = (Role.SAFETY, Role.QUALITY)  # a kind may name only these, and the admin

UPLOADED, IMPORTED, REOPENED = "uploaded", "imported", "reopened"
COMMON_REASONS: dict[str, Text] = {UPLOADED: _("Uploaded"), IMPORTED: _("Imported"), REOPENED: _("Reopened")}
TITLES: dict[str, Text] = {
    Task.PEOPLE: _("People"),
    Task.DEFECTS: _("Inspection"),
    Task.GESTURES: _("Gestures"),
    Task.ACTIONS: pgettext_lazy("what a worker does", "Actions"),
    Task.TOOLS: _("Tool masks"),
}


class Tool(StrEnum):
    LABEL = "label"  # one class for the whole picture
    BOXES = "boxes"
    POLYGONS = "polygons"
    NEGATIVES = "negatives"  # each shape is its class, or is not
    HEAD_POINTS = "head_points"  # each box shows its top-centre point


@dataclass(frozen=True)
class Choice:
    """A further question beside the picture. With no options, it takes a line of text."""

    name: str
    title: Text
    options: Mapping[str, Text] = field(default_factory=dict)
    default: str = ""
    required: bool = False


@dataclass(frozen=True)
class Extras:
    question: Text = ""
    facts: Sequence[tuple[Text, Text]] = ()
    choices: Sequence[Choice] = ()
    overlay_url: str = ""  # a picture to stretch over the sample's
    overlay_title: Text = ""
    link: str = ""
    link_title: Text = ""


@dataclass(frozen=True)
class Submission:
    item: Item
    sample: Sample  # as it is now
    actor: Actor
    choices: Mapping[str, str]
    shapes_before: Sequence[Shape]


@dataclass(frozen=True)
class ReviewKind:
    task: Task
    reviewers: Needed
    tools: Sequence[Tool] = ()  # none: all its items are resolved on other pages
    reasons: Mapping[str, Text] = field(default_factory=dict)
    subjects: Callable[[Workshop], Mapping[str, str]] = lambda workshop: {"": ""}
    classes: Callable[[Slot], Sequence[str] | Mapping[str, Text]] = lambda slot: ()  # names, or names with titles
    unboxed: Sequence[str] = ()  # classes that only a whole picture can have
    may_add_classes: bool = False
    on_class_added: Callable[[Slot, str, Actor], object] | None = None
    extras: Callable[[Item], Extras] = lambda item: Extras()
    on_submit: Callable[[Submission], "Text | None"] | None = None  # returns a sentence for the reviewer
    on_library_changed: Callable[[Slot, Actor], object] | None = None  # by an import or a deletion
    negative_words: tuple[Text, Text] = (_("Yes"), _("No"))
    shows_people: bool = True
    lossless: bool = False

    @property
    def title(self) -> str:
        return str(TITLES.get(self.task, self.task.label))

    @property
    def takes_pictures(self) -> bool:
        """A task that marks nothing in a picture learns from more than the picture, so users cannot bring it any."""
        return Tool.BOXES in self.tools or Tool.POLYGONS in self.tools

    def admits(self, caller: object) -> bool:
        return may(caller, self.reviewers, writing=True)

    def slot(self, workshop: Workshop, subject: str) -> Slot:
        """For a subject that a user names; it may be left out where there is only one."""
        subjects = list(self.subjects(workshop))
        if subject not in subjects and (subject or len(subjects) != 1):
            raise InputError("Give one of these as the subject: %(names)s.", names=", ".join(subjects) or "—")
        return Slot(workshop, self.task, subject or subjects[0])

    def reason_title(self, reason: str) -> str:
        return str(self.reasons.get(reason) or COMMON_REASONS.get(reason, reason))


_kinds: dict[str, ReviewKind] = {}


def register_review(kind: ReviewKind) -> None:
    _kinds[kind.task] = kind


def kind_of(task: str) -> ReviewKind:
    if task not in _kinds:
        raise InputError("There is no reviewing for “%(task)s”.", task=task)
    return _kinds[task]


def all_kinds() -> list[ReviewKind]:
    return [_kinds[task] for task in Task if task in _kinds]


def kinds_for(caller: object) -> list[ReviewKind]:
    return [kind for kind in all_kinds() if kind.admits(caller)]
