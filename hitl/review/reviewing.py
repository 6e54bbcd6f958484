"""A reviewer's work on an item. A claim keeps others away for a while; the revision check catches what it cannot."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from hitl.review.answers import Answer, checked_choices, checked_labels
from hitl.review.kinds import REOPENED, Submission, kind_of
from hitl.review.models import Item, Labelled, Sample, Visit
from hitl.review.queue import Question, close_items, enqueue, withdraw
from hitl.review.samples import set_labels
from twin.accounts.audit import Actor, actor_name, record
from vision.errors import InputError

CLAIM_S = 180  # the canvas renews it while its reviewer is at work


class Conflict(InputError):
    """Someone else got there first."""


def waiting(items: QuerySet[Item]) -> QuerySet[Item]:
    """The open ones, but for samples that were only opened for a look."""
    begun = Visit.objects.filter(item=OuterRef("pk"), draft__isnull=False)
    return items.filter(~Q(reason=REOPENED) | Exists(begun), closed=None)


def up_next(items: QuerySet[Item], actor: Actor) -> QuerySet[Item]:
    """Those that this reviewer could take onto the canvas, most useful first."""
    skipped = Visit.objects.filter(item=OuterRef("pk"), reviewer=actor_name(actor), skipped=True)
    return waiting(items).filter(_free_for(actor), ~Exists(skipped), url="").order_by("-usefulness", "id")


def claim(item: Item, actor: Actor) -> bool:
    until, name = timezone.now() + timedelta(seconds=CLAIM_S), actor_name(actor)
    if not Item.objects.filter(_free_for(actor), pk=item.pk, closed=None).update(claimed_by=name, claimed_until=until):
        return False
    item.claimed_by, item.claimed_until = name, until
    return True


def claim_next(items: QuerySet[Item], actor: Actor, prefer: int | None = None) -> Item | None:
    """``prefer`` is the one whose picture the reviewer's browser already has."""
    while item := up_next(items.filter(pk=prefer or 0), actor).first() or up_next(items, actor).first():
        if claim(item, actor):
            return item
    return None


def release(item: Item, actor: Actor) -> None:
    Item.objects.filter(pk=item.pk, claimed_by=actor_name(actor)).update(claimed_by="", claimed_until=None)


@transaction.atomic
def save_draft(item: Item, actor: Actor, draft: Answer | None) -> None:
    """Also renews the claim. Each reviewer has a draft of their own."""
    if not claim(item, actor):
        _hold(item, actor)
    values = {"draft": draft and draft.model_dump(mode="json", exclude_defaults=True), "skipped": False}
    item.visits.update_or_create(reviewer=actor_name(actor), defaults=values)


@transaction.atomic
def skip(item: Item, actor: Actor) -> None:
    """Leave it to others. It is not offered to this reviewer again until they take back their skips."""
    if Item.objects.filter(pk=item.pk, closed=None).exists():
        item.visits.update_or_create(reviewer=actor_name(actor), defaults={"skipped": True})
        release(item, actor)


def take_back_skips(items: QuerySet[Item], actor: Actor) -> None:
    visits = Visit.objects.filter(item__in=items, reviewer=actor_name(actor))
    visits.filter(draft__isnull=True).delete()
    visits.update(skipped=False)


@transaction.atomic
def discard(item: Item, actor: Actor) -> None:
    """Take it off the queue unanswered. Its picture goes too, unless it has labels."""
    if _hold(item, actor).essential:
        raise InputError("This one needs an answer, so it cannot be discarded.")
    if item.reason != REOPENED:
        subject = f"{kind_of(item.task).reason_title(item.reason)} {item}"
        record(actor, gettext_noop("Review item discarded"), subject, workshop=item.workshop)
    withdraw(Item.objects.filter(pk=item.pk))


def reopen(sample: Sample) -> Item:
    """The item by which a stored sample gets onto the canvas."""
    return sample.items.filter(closed=None).first() or enqueue(sample, Question(REOPENED, 1, merge=False))


@transaction.atomic
def submit(item: Item, actor: Actor, answer: Answer) -> str:
    """Give the sample these labels, close the item and tell its task. Returns the task's words for the reviewer."""
    kind = kind_of(item.task)
    if not kind.admits(actor):
        raise PermissionDenied(_("Your role does not review these."))
    item = _hold(item, actor)
    if item.url or item.sample_id is None:
        raise InputError("This one is answered on its own page.")
    item.sample = sample = Sample.objects.select_for_update().get(pk=item.sample_id)
    if answer.revision != sample.revision:
        raise Conflict(gettext_noop("Its labels were changed after you opened it. Open it again to see them."))
    labels = checked_labels(item.slot, answer, (sample.width, sample.height))
    item.choices = checked_choices(kind.extras(item).choices, answer.choices)
    item.save(update_fields=["choices"])
    before = sample.shapes
    set_labels(sample, Labelled.PERSON, actor_name(actor), labels.label, labels.shapes)
    close_items(Item.objects.filter(pk=item.pk), actor)
    item.refresh_from_db(fields=["closed", "closed_by"])
    words = kind.on_submit(Submission(item, sample, actor, item.choices, before)) if kind.on_submit else None
    return str(words or "")


def _free_for(actor: Actor) -> Q:
    return Q(claimed_until=None) | Q(claimed_until__lte=timezone.now()) | Q(claimed_by=actor_name(actor))


def _hold(item: Item, actor: Actor) -> Item:
    """The item as it is now, locked until the transaction ends."""
    current = Item.objects.select_for_update().filter(pk=item.pk).first()
    if current is None:
        raise Conflict(gettext_noop("This one has been taken off the queue."))
    if current.closed:
        raise Conflict(gettext_noop("%(name)s has already answered this one."), name=_(current.closed_by))
    if current.holder() not in ("", actor_name(actor)):
        raise Conflict(gettext_noop("%(name)s is working on this one."), name=current.holder())
    return current
