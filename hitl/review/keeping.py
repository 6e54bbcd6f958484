"""Deleting samples: pictures of people when their time is up, and the least valuable when room runs out."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import close_old_connections, transaction
from django.db.models import Q, Sum
from django.utils import timezone
from django.utils.translation import gettext_noop

from hitl.review import pictures
from hitl.review.kinds import REOPENED, all_kinds
from hitl.review.models import Item, Keeping, Labelled, Sample
from hitl.review.queue import withdraw
from hitl.review.reviewing import waiting
from hitl.review.samples import delete_samples
from twin.accounts.audit import Actor, record
from twin.layout.installation import owns_media
from twin.layout.models import Workshop
from vision.errors import InputError

logger = logging.getLogger(__name__)

GB = 2**30
EVERY_S = 600
SWEEP_EVERY = 36  # rounds
SETTLED = timedelta(hours=1)  # a younger file may belong to a transaction that is still open
SETTINGS = ("unlabelled_days", "labelled_days", "most_gb")
BY_A_MODEL = Q(labelled__in=[Labelled.NOT_YET, Labelled.MODEL])


def keeping_of(workshop: Workshop) -> Keeping:
    return Keeping.objects.filter(workshop=workshop).first() or Keeping(workshop=workshop)


@transaction.atomic
def set_keeping(workshop: Workshop, values: Mapping[str, int], actor: Actor) -> Keeping:
    keeping = keeping_of(workshop)
    changes = {name: (getattr(keeping, name), values[name]) for name in SETTINGS if name in values}
    for name, (_, value) in changes.items():
        setattr(keeping, name, value)
    keeping.save()
    record(actor, gettext_noop("Storage settings changed"), gettext_noop("Samples"), changes, workshop)
    return keeping


def used_bytes(workshop: Workshop, which: Q | None = None) -> int:
    return Sample.objects.filter(which or Q(), workshop=workshop).aggregate(size=Sum("size_bytes"))["size"] or 0


def require_room(workshop: Workshop, size_bytes: int) -> None:
    """What a model labelled can always be made again, so it gives way to what people bring."""
    limit_gb = keeping_of(workshop).most_gb
    if used_bytes(workshop, ~BY_A_MODEL) + size_bytes > limit_gb * GB:
        raise InputError("Samples may take %(limit)s GB. Delete some, or allow them more room.", limit=limit_gb)


def keep_house(stop: threading.Event) -> None:
    rounds = 0
    while not stop.is_set():
        close_old_connections()
        for workshop in Workshop.objects.all():
            expire(workshop, timezone.now())
            make_room(workshop)
        if rounds % SWEEP_EVERY == 1:
            sweep_files(timezone.now())
        rounds += 1
        stop.wait(EVERY_S)


def expire(workshop: Workshop, now: datetime) -> None:
    keeping, items = keeping_of(workshop), Item.objects.filter(workshop=workshop)
    unlabelled_by = now - timedelta(days=keeping.unlabelled_days)
    old = Q(stored__lt=now - timedelta(days=keeping.labelled_days))
    old |= Q(stored__lt=unlabelled_by, labelled=Labelled.NOT_YET)
    tasks = [kind.task for kind in all_kinds() if kind.shows_people]
    delete_samples(Sample.objects.filter(old, workshop=workshop, task__in=tasks))
    withdraw(items.filter(task__in=tasks, opened__lt=unlabelled_by, essential=False))
    looks = items.filter(reason=REOPENED, closed=None, opened__lt=now - SETTLED).exclude(claimed_until__gt=now)
    looks.exclude(pk__in=waiting(items)).delete()
    items.filter(sample=None, closed__lt=unlabelled_by).delete()


def make_room(workshop: Workshop) -> None:
    wanted = used_bytes(workshop) - keeping_of(workshop).most_gb * GB
    if wanted <= 0:
        return
    awaited = Item.objects.filter(workshop=workshop, closed=None, mergeable=False, sample__isnull=False)
    spare = Sample.objects.filter(BY_A_MODEL, workshop=workshop).exclude(pk__in=awaited.values("sample"))
    for pinned in (False, True):
        last = None
        for pk, size_bytes in spare.filter(pinned=pinned).order_by("pk").values_list("pk", "size_bytes"):
            if wanted > 0:
                last, wanted = pk, wanted - size_bytes
        if last and (count := delete_samples(spare.filter(pinned=pinned, pk__lte=last))):
            logger.warning("Samples are short of room: the oldest %s that no person labelled were deleted.", count)


def sweep_files(now: datetime) -> None:
    """Remove files that have no row: those of a deleted workshop, or of a transaction that was rolled back."""
    if not owns_media():
        return
    known = set(Sample.objects.values_list("file", flat=True))
    for path in pictures.root().glob("*/*"):
        file = path.relative_to(pictures.root()).as_posix()
        with suppress(FileNotFoundError):
            stray = path.suffix in pictures.SHOWN_AS_IT_IS.values() and file not in known
            if stray and path.stat().st_mtime < (now - SETTLED).timestamp():
                pictures.remove(file)
