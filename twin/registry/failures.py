"""Models that an edge has been given and cannot load. The edge says so again and again for as long as that lasts."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from twin.accounts.models import Token
from twin.registry.models import LoadFailure, Version
from vision.edge.jobs import REPEAT_FAILURES_S, ModelFailure

FORGOTTEN_AFTER = timedelta(seconds=4 * REPEAT_FAILURES_S)


@transaction.atomic
def note_failures(edge: Token, failures: Iterable[ModelFailure]) -> None:
    """These replace all that the edge has told before."""
    LoadFailure.objects.filter(edge=edge).delete()
    LoadFailure.objects.bulk_create(
        LoadFailure(edge=edge, checksum=each.checksum, cause=each.model_dump(exclude={"checksum"})) for each in failures
    )


def failures_of(versions: Iterable[Version | None]) -> list[tuple[Version, LoadFailure]]:
    """For those of them that are live."""
    live = [version for version in versions if version and version.live]
    recent = LoadFailure.objects.filter(told__gt=timezone.now() - FORGOTTEN_AFTER, edge__revoked=None)
    failures = list(recent.select_related("edge").order_by("edge__name"))
    return [(version, failure) for version in live for failure in failures if failure.checksum == version.checksum]
