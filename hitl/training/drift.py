"""Every version's score on every month's evaluation set."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from hitl.training.models import MonthScore
from twin.jobs.sending import Queue, is_pending, send
from twin.registry.models import Slot, Task, Version
from twin.registry.versions import live_version, versions_of

SCORE = "hitl.training.tasks.drift.score_next"


@dataclass(frozen=True)
class MonthSet:
    month: date  # its first day
    pictures: int
    checked: int = 0  # by a person; the others are model-labelled
    stamp: str = ""  # anything that changes when the labels do

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.pictures, self.checked, self.stamp)).encode()).hexdigest()


@dataclass(frozen=True)
class Drift:
    task: Task
    months: Callable[[Slot], Sequence[MonthSet]]
    score: str  # the dotted path of (slot, month, folder) -> scores
    measure: str = "ap50"  # the score that is plotted


drifts: dict[str, Drift] = {}


def register_drift(drift: Drift) -> None:
    drifts[drift.task] = drift


def unscored(slot: Slot) -> list[tuple[Version, MonthSet]]:
    """The pairs with no score, or one from before the month's set last changed: the live and the newest first."""
    months = sorted(drifts[slot.task].months(slot), key=lambda each: each.month, reverse=True)
    if not months:
        return []
    live_version(slot)
    versions = versions_of(slot).filter(has_files=True).defer("report").order_by("-live", "-number")
    scored = set(MonthScore.objects.filter(version__in=versions).values_list("version", "month", "stamp"))
    return [
        (version, month)
        for version in versions
        for month in months
        if month.pictures and (version.pk, month.month, month.digest) not in scored
    ]


def request_scoring(slot: Slot, *, now: bool = True) -> None:
    """Unless it is for now, the scoring pauses when the non-working period ends."""
    send(SCORE, Queue.TRAIN, _arguments(slot, now))


def is_scoring(slot: Slot) -> bool:
    return any(is_pending(SCORE, _arguments(slot, now)) for now in (True, False))


def _arguments(slot: Slot, now: bool) -> dict[str, object]:
    return {"workshop": slot.workshop.pk, "task": slot.task, "subject": slot.subject, "now": now}


def months_of(slot: Slot) -> list[MonthSet]:
    """Oldest first. A month whose pictures are no longer kept stays, as it was last scored."""
    scored = MonthScore.objects.filter(version__in=versions_of(slot)).order_by("pictures")
    months = {each[0]: MonthSet(*each) for each in scored.values_list("month", "pictures", "checked").distinct()}
    months |= {each.month: each for each in drifts[slot.task].months(slot) if each.pictures}
    return [months[month] for month in sorted(months)]


def scores_by_month(versions: Sequence[Version]) -> dict[int, dict[date, dict[str, float]]]:
    """By version's id."""
    found: dict[int, dict[date, dict[str, float]]] = {version.pk: {} for version in versions}
    for score in MonthScore.objects.filter(version__in=versions):
        found[score.version_id][score.month] = score.scores
    return found
