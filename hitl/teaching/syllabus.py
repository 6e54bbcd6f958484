"""Each workstation's classes, and the way in which it is trained."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from hitl.review.classes import add_class
from hitl.review.models import Labelled
from hitl.review.samples import samples_of
from hitl.teaching.models import Syllabus
from twin.accounts.audit import Actor, record
from twin.layout.models import Workshop
from twin.registry.models import Slot, Task
from twin.workstations.benches import work_stations
from twin.workstations.models import Bench
from twin.workstations.taught import taught
from vision.errors import InputError

TASKS = (Task.ACTIONS, Task.GESTURES, Task.TOOLS)


class Template(NamedTuple):
    title: str | Promise
    work: Sequence[str | Promise]  # serves as actions or as gestures
    tools: Sequence[str | Promise]


TEMPLATES = {
    "assembly": Template(
        _("Assembly"),
        (_("Take part"), _("Fit screw"), _("Tighten"), _("Cut"), _("Put down")),
        (_("Screwdriver"), _("Spanner"), _("Cutters"), _("Workpiece")),
    ),
    "sewing": Template(
        _("Sewing"),
        (_("Cutting cloth"), _("Hemming"), _("Gathering"), _("Inner wrap seam")),
        (_("Scissors"), _("Cloth"), _("Sewing machine")),
    ),
}


def subjects(workshop: Workshop) -> dict[str, str]:
    """The workstations that someone has begun to set up or teach; a plan may have hundreds that nobody watches."""
    begun = set(workshop.benches.exclude(camera="").values_list("slug", flat=True))
    begun.update(Syllabus.objects.filter(bench__workshop=workshop).values_list("bench__slug", flat=True))
    return {station.slug: station.name for station in work_stations(workshop) if station.slug in begun}


def bench_of(slot: Slot) -> Bench:
    return slot.workshop.benches.get_or_create(slug=slot.subject)[0]


def syllabus_of(bench: Bench) -> Syllabus:
    return Syllabus.objects.filter(bench=bench).first() or Syllabus(bench=bench)


def classes(slot: Slot) -> list[str]:
    """Those that were listed, and whatever else the model in service knows."""
    bench = bench_of(slot)
    return list(dict.fromkeys([*syllabus_of(bench).classes.get(slot.task, []), *taught(bench).get(slot.task, ())]))


@transaction.atomic
def list_class(slot: Slot, name: str, actor: Actor) -> None:
    syllabus = _locked(bench_of(slot))
    syllabus.classes[slot.task] = list(dict.fromkeys([*syllabus.classes.get(slot.task, []), name]))
    syllabus.save()


@transaction.atomic
def add_classes(slot: Slot, names: Sequence[str], actor: Actor) -> None:
    for name in names:
        add_class(slot, name, actor)


def add_template(slot: Slot, template: str, actor: Actor) -> None:
    """The names are the site's own from then on, in the language of whoever added them."""
    if template not in TEMPLATES:
        raise InputError("There is no template “%(name)s”.", name=template[:50])
    names = TEMPLATES[template].tools if slot.task == Task.TOOLS else TEMPLATES[template].work
    add_classes(slot, [str(name) for name in names], actor)


@transaction.atomic
def remove_class(slot: Slot, name: str, actor: Actor) -> None:
    syllabus = _locked(bench_of(slot))
    if examples(slot)[name]:
        raise InputError("“%(name)s” is marked in the examples. Remove those marks first.", name=name)
    if name in (listed := syllabus.classes.get(slot.task, [])):
        listed.remove(name)
        syllabus.save()
        record(actor, gettext_noop("Class removed"), name, workshop=slot.workshop)


@transaction.atomic
def set_method(bench: Bench, variant: str, own_encoder: bool) -> None:
    syllabus = _locked(bench)
    syllabus.variant, syllabus.own_encoder = variant, own_encoder
    syllabus.save()


def examples(slot: Slot) -> Mapping[str, int]:
    """How many marks or labelled pictures show each class."""
    labelled = samples_of(slot).exclude(labelled=Labelled.NOT_YET).values_list("class_names", flat=True)
    counts = Counter(name for names in labelled for name in names.split("\n") if name)
    if slot.task == Task.ACTIONS:
        marked = bench_of(slot).clips.values_list("marks", flat=True)
        counts.update(mark["action"] for marks in marked for mark in marks)
    return counts


def _locked(bench: Bench) -> Syllabus:
    return Syllabus.objects.select_for_update().get_or_create(bench=bench)[0]
