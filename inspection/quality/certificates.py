"""A batch's certificate: issued only when every part has its verdict, and superseded by any later change."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Min
from django.utils.translation import gettext_noop
from pydantic import BaseModel, Field

from inspection.quality import parts
from inspection.quality.models import Action, Batch, Certificate, Part, Record, Standing, Verdict
from twin.accounts.audit import Actor, actor_name, record
from twin.registry.models import Version
from vision.errors import InputError

MOST_PASSES_LISTED = 5000


class Progress(BaseModel):
    passed: int = 0
    conceded: int = 0
    failed: int = 0
    pending: int = 0
    missing: int = Field(0, description="Listed or planned, and not inspected.")

    @property
    def total(self) -> int:
        return sum(self.model_dump().values())

    @property
    def pass_rate(self) -> float | None:
        decided = self.passed + self.conceded + self.failed
        return self.passed / decided if decided else None

    @property
    def complete(self) -> bool:
        return self.total > 0 and not (self.pending or self.missing)


def progress_of(batches: Iterable[Batch]) -> dict[Batch, Progress]:
    batches = list(batches)
    counts: dict[int, Counter[str]] = {batch.pk: Counter() for batch in batches}
    for pk, standing, count in (
        Part.objects.filter(batch__in=batches).values_list("batch", "standing").annotate(Count("id"))
    ):
        counts[pk][standing] = count
    return {batch: _progress(counts[batch.pk], batch.planned or 0) for batch in batches}


def _progress(counts: Counter[str], planned: int) -> Progress:
    return Progress(
        passed=counts[Standing.PASS],
        conceded=counts[Standing.CONCESSION],
        failed=counts[Standing.FAIL],
        pending=counts[Standing.REVIEW],
        missing=counts[Standing.MISSING] + max(planned - counts.total(), 0),
    )


@transaction.atomic
def issue(batch: Batch, actor: Actor) -> Certificate:
    """While one is in force, asking again returns it."""
    parts.lock(batch.product)
    batch.refresh_from_db()
    latest, progress = batch.certificates.first(), progress_of([batch])[batch]
    if latest and not latest.superseded:
        return latest
    if not progress.total:
        raise InputError("This batch has no parts.")
    if not progress.complete:
        raise InputError(
            "There can be no certificate yet. Parts pending: %(pending)s. Parts not inspected: %(missing)s.",
            pending=progress.pending,
            missing=progress.missing,
        )
    certificate = batch.certificates.create(
        revision=latest.revision + 1 if latest else 1, by=actor_name(actor)[:150], content=_content(batch, progress)
    )
    record(actor, gettext_noop("Certificate issued"), certificate, workshop=batch.product.workshop)
    return certificate


def _content(batch: Batch, progress: Progress) -> dict[str, Any]:
    records = Record.objects.filter(part__batch=batch, replaced=False)
    period = records.aggregate(first=Min("time"), last=Max("time"))
    used = {pk for pair in records.values_list("version", "central_version").distinct() for pk in pair if pk}
    exceptions = records.filter(part__standing__in=[Standing.FAIL, Standing.CONCESSION])
    exceptions = exceptions.exclude(verdict=Verdict.PASS, concession=False).select_related("part")
    passes = batch.parts.filter(standing=Standing.PASS).order_by("folded").values_list("code", flat=True)
    return {
        "product": batch.product.name,
        "workshop": batch.product.workshop.name,
        "simulated": batch.product.workshop.plan.simulated,
        "counts": progress.model_dump() | {"total": progress.total},
        "first": period["first"].timestamp(),
        "last": period["last"].timestamp(),
        "models": [
            {"task": version.task, "name": version.name, "checksum": version.checksum}
            for version in Version.objects.filter(pk__in=used).defer("report")
        ],
        "exceptions": [_exception(each) for each in exceptions.prefetch_related("decisions").order_by("part__folded")],
        "passes": list(passes) if progress.passed <= MOST_PASSES_LISTED else None,
    }


def _exception(each: Record) -> dict[str, Any]:
    decisions = list(each.decisions.all())
    grounds = [one for one in decisions if one.action == Action.CONCEDED and each.concession] or decisions
    return {
        "part": each.part.code,
        "standing": parts.standing_of(each),
        "label": each.label,
        "route": each.route,
        "tier": grounds[-1].tier,
        "by": grounds[-1].by,
        "note": grounds[-1].note,
    }
