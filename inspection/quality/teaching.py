"""Examples of a product's classes, and what may be learned from its library."""

from collections import Counter

from django.db.models import Count, QuerySet
from django.utils.translation import gettext, gettext_noop

from hitl.review import samples
from hitl.review.models import Labelled, Sample
from hitl.training.booking import book
from inspection.quality import inspectors, library
from inspection.quality.models import Product
from twin.accounts.audit import Actor, actor_name
from twin.registry.models import Slot, Task
from vision.inspection.pictures import decode_picture
from vision.inspection.results import GOOD

FEWEST_GOOD, FEWEST_OF_A_DEFECT = 5, 2
FEWEST_FOR_CENTRAL = 10  # of each of two classes


def add_example(product: Product, label: str, name: str, data: bytes, actor: Actor) -> Sample:
    """The same picture twice is one example, with the newer label."""
    with inspectors.turn(len(data)):
        picture = library.prepare(product.slot, data, decode_picture(data, name))
    same = samples.samples_of(product.slot).filter(digest=samples.digest_of(picture), key="").first()
    if same:
        samples.set_labels(same, Labelled.PERSON, actor_name(actor), label, same.shapes if same.label == label else ())
        return same
    capture = samples.Capture(
        b"", reason="uploaded", name=name, label=label, labelled=Labelled.PERSON, labelled_by=actor_name(actor)
    )
    return samples.store(product.slot, capture, picture)


def learnable(slot: Slot) -> QuerySet[Sample]:
    """Both tiers learn from the one library."""
    rows = samples.samples_of(Slot(slot.workshop, Task.DEFECTS, slot.subject))
    unfit = rows.filter(data__unfit=True).values("pk")
    return rows.exclude(labelled=Labelled.NOT_YET).exclude(pk__in=unfit)


def class_of(label: str, class_names: str) -> str:
    """A set that was imported with boxes alone has no label for the whole picture."""
    return label or class_names.strip("\n").partition("\n")[0]


def example_counts(slot: Slot) -> Counter[str]:
    counts: Counter[str] = Counter()
    for label, names, count in learnable(slot).order_by().values_list("label", "class_names").annotate(Count("id")):
        counts[class_of(label, names)] += count
    del counts[""]
    return counts


def obstacle(slot: Slot) -> str:
    """Why this model cannot be trained yet."""
    counts = example_counts(slot)
    if slot.task == Task.CENTRAL:
        if sum(count >= FEWEST_FOR_CENTRAL for count in counts.values()) < 2:
            return gettext("The library needs two classes with %(count)s pictures each.") % {
                "count": FEWEST_FOR_CENTRAL
            }
    elif not any(count >= fewest(label) for label, count in counts.items()):
        words = gettext("The library needs %(good)s pictures of good surface, or %(defect)s of a defect.")
        return words % {"good": FEWEST_GOOD, "defect": FEWEST_OF_A_DEFECT}
    return ""


def fewest(label: str) -> int:
    return FEWEST_GOOD if label == GOOD else FEWEST_OF_A_DEFECT


def book_training(slot: Slot, actor: Actor) -> None:
    """For the next hours when no shift works."""
    if not obstacle(slot):
        book(slot, actor, cause=gettext_noop("Inspection pictures were labelled"))
