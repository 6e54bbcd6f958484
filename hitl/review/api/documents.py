"""Items and samples as the API gives them."""

from datetime import datetime
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from hitl.review.answers import Answer
from hitl.review.classes import classes_of
from hitl.review.kinds import Extras, Tool, kind_of
from hitl.review.models import Item, Labelled, Sample
from hitl.review.shapes import Shape
from twin.accounts.audit import Actor, actor_name
from twin.layout.models import Workshop
from twin.registry.models import Slot


class ReviewAnswer(Answer):
    """A picture's labels, and the answers to its task's further questions."""


class Neighbour(BaseModel):
    after_s: float
    picture: str


class SampleDocument(BaseModel):
    id: int
    task: str
    subject: str
    name: str
    camera: str
    taken: datetime
    reason: str
    width: int
    height: int
    picture: str
    neighbours: list[Neighbour]
    label: str
    shapes: list[Shape]
    labelled: Labelled
    labelled_by: str
    held_out: bool
    revision: int


class ItemDocument(BaseModel):
    id: int
    task: str
    subject: str
    reason: str
    camera: str
    note: str
    usefulness: float
    repeats: int
    essential: bool = Field(description="It cannot be discarded.")
    opened: datetime
    closed: datetime | None
    closed_by: str
    claimed_by: str
    url: str = Field(description="The page on which it is answered, if that is not the canvas.")
    sample: SampleDocument | None


class ClassDocument(BaseModel):
    id: int = Field(description="Never changes. It is YOLO's class number, and COCO's category id less one.")
    name: str
    title: str
    offered: bool
    boxed: bool = Field(description="Whether a shape can have it, and not only a whole picture.")


class ChoiceDocument(BaseModel):
    name: str
    title: str
    options: list[tuple[str, str]]
    default: str
    required: bool


class CanvasDocument(ItemDocument):
    """An item with all that is needed to answer it."""

    title: str
    reason_title: str
    labelled_title: str
    tools: list[Tool]
    classes: list[ClassDocument]
    may_add_classes: bool
    negative_words: tuple[str, str]
    question: str
    facts: list[tuple[str, str]]
    choices: list[ChoiceDocument]
    overlay: tuple[str, str] | None
    link: tuple[str, str] | None
    mine: bool = Field(description="The caller holds the claim.")
    draft: ReviewAnswer | None


def sample_document(sample: Sample, workshop: str) -> SampleDocument:
    neighbours = [
        Neighbour(after_s=after_s, picture=reverse("api-sample-neighbour", args=[workshop, sample.pk, number]))
        for number, after_s in enumerate(sample.neighbours_s)
    ]
    picture = reverse("api-sample-picture", args=[workshop, sample.pk])
    return SampleDocument.model_validate(_fields(sample, SampleDocument, picture=picture, neighbours=neighbours))


def item_document(item: Item, workshop: str) -> ItemDocument:
    sample = item.sample and sample_document(item.sample, workshop)
    return ItemDocument.model_validate(_fields(item, ItemDocument, sample=sample, claimed_by=item.holder()))


def class_documents(slot: Slot) -> list[ClassDocument]:
    unboxed = kind_of(slot.task).unboxed
    return [ClassDocument(**vars(one), boxed=one.name not in unboxed) for one in classes_of(slot)]


def canvas_document(item: Item, actor: Actor) -> CanvasDocument:
    kind, sample = kind_of(item.task), item.sample
    extras = kind.extras(item) if sample and not item.url else Extras()
    visit = item.visits.filter(reviewer=actor_name(actor)).first()
    facts = [(_("Camera"), camera_name(item.workshop, item.camera))] if item.camera else []
    choices = [
        ChoiceDocument(
            name=choice.name,
            title=str(choice.title),
            options=[(value, str(title)) for value, title in choice.options.items()],
            default=choice.default,
            required=choice.required,
        )
        for choice in extras.choices
    ]
    subject = kind.subjects(item.workshop).get(item.subject, item.subject)
    return CanvasDocument(
        **dict(item_document(item, item.workshop.slug)),
        title=" · ".join(filter(None, [kind.title, str(subject)])),
        reason_title=kind.reason_title(item.reason),
        labelled_title=sample.get_labelled_display() if sample else "",
        tools=list(kind.tools),
        classes=class_documents(item.slot),
        may_add_classes=kind.may_add_classes,
        negative_words=(str(kind.negative_words[0]), str(kind.negative_words[1])),
        question=str(extras.question),
        facts=[*facts, *((str(name), str(value)) for name, value in extras.facts)],
        choices=choices,
        overlay=(extras.overlay_url, str(extras.overlay_title)) if extras.overlay_url else None,
        link=(extras.link, str(extras.link_title)) if extras.link else None,
        mine=not item.closed and item.holder() == actor_name(actor),
        draft=ReviewAnswer.model_validate(visit.draft) if visit and visit.draft else None,
    )


def camera_name(workshop: Workshop, slug: str) -> str:
    plan = workshop.plan
    return next((each.name for each in plan.cameras if each.slug == slug), None) or next(
        (each.name for each in plan.workstations if each.slug == slug), slug
    )


def _fields(row: object, document: type[BaseModel], **given: object) -> dict[str, Any]:
    return {name: given[name] if name in given else getattr(row, name) for name in document.model_fields}
