"""A slot's classes. Each gets a number when it is first seen, and keeps it whatever becomes of the others."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from unicodedata import normalize

from django.db import transaction
from django.utils.translation import gettext_noop

from hitl.review.kinds import kind_of
from hitl.review.models import LabelClass
from hitl.review.shapes import NAME_LENGTH
from twin.accounts.audit import Actor, record
from twin.layout.models import Workshop
from twin.registry.models import Slot
from vision.errors import InputError

MOST_CLASSES = 200


@dataclass(frozen=True)
class Class:
    id: int
    name: str
    title: str
    offered: bool  # false once its task has dropped it


def classes_of(slot: Slot, also: Iterable[str] = ()) -> list[Class]:
    """Every class that the slot ever had, so that a class's id is its place. ``also`` are numbered if they are new."""
    own = kind_of(slot.task).classes(slot)
    titles = own if isinstance(own, Mapping) else {name: name for name in own}
    return [
        Class(row.number, row.name, str(titles.get(row.name, row.name)), row.added or row.name in titles)
        for row in _numbered(slot, [*titles, *also])
    ]


def find_class(classes: Iterable[Class], name: str) -> Class | None:
    """By its name or title, however that is spaced and capitalised."""
    near = [one for one in classes if _plain(name) in (_plain(one.name), _plain(one.title))]
    return next((one for one in near if one.name == name), near[0] if near else None)


@transaction.atomic
def add_class(slot: Slot, name: str, actor: Actor) -> Class:
    kind, name, classes = kind_of(slot.task), " ".join(name.split()), classes_of(slot)
    known = find_class(classes, name)
    if known and known.offered:
        return known
    if not kind.may_add_classes:
        offered = ", ".join(one.name for one in classes if one.offered)
        raise InputError("There is no class “%(name)s”. The classes are: %(names)s.", name=name, names=offered)
    if not 0 < len(name) <= NAME_LENGTH or not name.isprintable():
        raise InputError("A class needs a name of 1 to %(limit)s characters.", limit=NAME_LENGTH)
    if len(classes) >= MOST_CLASSES:
        raise InputError("There can be at most %(limit)s classes.", limit=MOST_CLASSES)
    name = known.name if known else name
    number = next(row.number for row in _numbered(slot, [name]) if row.name == name)
    if kind.on_class_added:
        kind.on_class_added(slot, name, actor)  # which puts it on the task's own list
    else:
        LabelClass.objects.filter(**slot.fields, name=name).update(added=True)
    record(actor, gettext_noop("Class added"), name, workshop=slot.workshop)
    return classes_of(slot)[number]


def _numbered(slot: Slot, names: list[str]) -> list[LabelClass]:
    rows = list(LabelClass.objects.filter(**slot.fields))
    if set(names) <= {row.name for row in rows}:
        return rows
    with transaction.atomic():
        Workshop.objects.select_for_update(no_key=True).get(pk=slot.workshop.pk)  # one process numbers at a time
        rows = list(LabelClass.objects.filter(**slot.fields))
        for name in dict.fromkeys(names):
            if all(row.name != name for row in rows):
                rows.append(LabelClass.objects.create(**slot.fields, number=len(rows), name=name))
    return rows


def _plain(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().replace("_", " ").replace("-", " ").split())
