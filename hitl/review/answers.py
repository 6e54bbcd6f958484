"""What a reviewer or a script says about a picture, and whether it makes sense for the task."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from hitl.review.classes import Class, classes_of, find_class
from hitl.review.kinds import Choice, ReviewKind, Tool, kind_of
from hitl.review.shapes import MOST_SHAPES, Name, Shape
from twin.registry.models import Slot
from vision.errors import InputError

Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"^[^\x00]*$")]


class Labels(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: Name = Field("", description="The class of the whole picture, for tasks that have one.")
    shapes: list[Shape] = Field([], max_length=MOST_SHAPES, description="All of them: those left out are removed.")


class Answer(Labels):
    revision: int = Field(description="The sample's, as it was read. If that has moved on, the answer is refused.")
    choices: dict[Name, Line] = Field({}, max_length=50)


def checked_labels(slot: Slot, labels: Labels, size_wh: tuple[int, int]) -> Labels:
    """With each class under its own name, and each shape in the task's form."""
    kind, classes = kind_of(slot.task), classes_of(slot)
    boxed = [one for one in classes if one.name not in kind.unboxed]
    if Tool.LABEL in kind.tools and not labels.label:
        raise InputError("Choose a class for the whole picture.")
    label = _class_name(classes, labels.label) if Tool.LABEL in kind.tools else ""
    if labels.shapes and not kind.takes_pictures:
        raise InputError("This task takes no boxes.")
    shapes = []
    for number, shape in enumerate(labels.shapes, 1):
        if shape.within(*size_wh) is None:
            raise InputError(
                "Box %(number)s covers nothing of the picture. Give x1, y1, x2, y2 in pixels.", number=number
            )
        if not shape.negative or Tool.NEGATIVES in kind.tools:
            shapes.append(in_form(kind, shape, _class_name(boxed, shape.label)))
    if label in kind.unboxed and any(not shape.negative for shape in shapes):
        raise InputError("A picture of the class “%(name)s” can have no boxes.", name=label)
    return Labels(label=label, shapes=shapes)


def in_form(kind: ReviewKind, shape: Shape, label: str) -> Shape:
    """A polygon as its box, or a box as a polygon, where the task has only the other."""
    x1, y1, x2, y2 = shape.box
    polygon = shape.polygon if Tool.POLYGONS in kind.tools else None
    if Tool.BOXES not in kind.tools:
        polygon = polygon or ((x1, y1), (x2, y1), (x2, y2), (x1, y2))
    return shape.model_copy(update={"label": label, "polygon": polygon})


def checked_choices(asked: Iterable[Choice], given: Mapping[str, str]) -> dict[str, str]:
    chosen = {}
    for choice in asked:
        value = chosen[choice.name] = given.get(choice.name, choice.default)
        if choice.required and not value:
            raise InputError("“%(question)s” needs an answer.", question=choice.title)
        if value and choice.options and value not in choice.options:
            options = ", ".join(choice.options)
            raise InputError("“%(question)s” must be one of: %(options)s.", question=choice.title, options=options)
    return chosen


def _class_name(classes: Sequence[Class], name: str) -> str:
    offered = [one.name for one in classes if one.offered]
    if not name and len(offered) == 1:
        return offered[0]
    if not name:
        raise InputError("Give every box a class.")
    if found := find_class(classes, name):
        return found.name
    raise InputError("There is no class “%(name)s”. The classes are: %(names)s.", name=name, names=", ".join(offered))
