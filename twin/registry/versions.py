"""Adding versions, and choosing the live one. A swap is one transaction, so there is no state between two models."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, actor_name, record
from twin.layout.models import Workshop
from twin.registry import store
from twin.registry.kinds import kinds
from twin.registry.models import Origin, Slot, Task, Version
from vision.errors import InputError
from vision.training.budget import REPORT_FILE

LARGEST_REPORT_BYTES = 2 * 2**20


def versions_of(slot: Slot) -> QuerySet[Version]:
    return Version.objects.filter(**slot.fields)


def live_version(slot: Slot) -> Version | None:
    """The model in service. A task's shipped model serves until another does."""
    return _or_shipped(slot, versions_of(slot).filter(live=True).first())


def live_versions(workshop: Workshop, task: Task) -> dict[str, Version]:
    """By subject."""
    rows = {row.subject: row for row in Version.objects.filter(workshop=workshop, task=task, live=True)}
    subjects = kinds[task].subjects(workshop) if task in kinds else rows
    return {each: live for each in subjects if (live := _or_shipped(Slot(workshop, task, each), rows.get(each)))}


def people_models() -> dict[str, str]:
    """By workshop, where it is not the shipped detector, which each edge has."""
    live = Version.objects.filter(task=Task.PEOPLE, live=True).exclude(origin=Origin.SHIPPED)
    return dict(live.values_list("workshop__slug", "checksum"))


def register(
    slot: Slot,
    folder: Path,
    actor: Actor,
    *,
    origin: Origin = Origin.TRAINED,
    data: Mapping[str, object] | None = None,
    settings: Mapping[str, object] | None = None,
    scores: Mapping[str, float] | None = None,
    note: str = "",
) -> Version:
    """Copy a model folder in as the slot's next version. It does not go live."""
    return register_kept(
        slot, store.keep(folder), actor, origin, data=data, settings=settings, scores=scores, note=note
    )


@transaction.atomic
def register_kept(slot: Slot, checksum: str, actor: Actor, origin: Origin, note: str = "", **facts: object) -> Version:
    """For a folder that ``store.keep`` has taken: copying is too slow to do within a transaction."""
    lock(slot)
    live_version(slot)  # so that the shipped model is v1
    facts = {name: storable(value or {}) for name, value in facts.items()}
    version = _add(slot, store.root() / checksum, checksum, actor, origin=origin, note=note[:250], **facts)
    action = gettext_noop("Model imported") if origin == Origin.IMPORTED else gettext_noop("Model added")
    record(actor, action, version, workshop=slot.workshop)
    return version


@transaction.atomic
def deploy(version: Version, actor: Actor) -> None:
    lock(version.slot)
    version.refresh_from_db()
    if version.withdrawn:
        raise InputError("%(version)s has been withdrawn, and cannot go live.", version=version.name)
    if not (version.has_files and store.find_folder(version.checksum)):
        raise InputError("The files of %(version)s are no longer kept.", version=version.name)
    if (live := live_version(version.slot)) != version:
        version.replaced = live
        _swap(live, version)
        _record_swap(actor, gettext_noop("Model deployed"), version.slot, live, version)


@transaction.atomic
def roll_back(slot: Slot, actor: Actor, *, away_from: Version | None = None) -> Version:
    """Return to the model that served before. With ``away_from``, a second click does not go back further."""
    lock(slot)
    live = live_version(slot)
    if away_from and away_from != live:
        raise InputError("%(version)s is not the live version.", version=away_from.name)
    if live is None or (earlier := fallback_of(live)) is None:
        raise InputError("There is no earlier version to go back to.")
    _swap(live, earlier)
    _record_swap(actor, gettext_noop("Model rolled back"), slot, live, earlier)
    return earlier


@transaction.atomic
def withdraw(version: Version, reason: str, actor: Actor) -> None:
    """Mark a version as never to be used again. If it is live, the one before it takes over."""
    lock(version.slot)
    version.refresh_from_db()
    if version.withdrawn:
        return
    if version.origin == Origin.SHIPPED:
        raise InputError("The shipped model is the last resort, and cannot be withdrawn.")
    version.withdrawn, version.withdrawn_reason = timezone.now(), reason[:500]
    version.save(update_fields=["withdrawn", "withdrawn_reason"])
    record(actor, gettext_noop("Model withdrawn"), version, {gettext_noop("reason"): ("", reason)}, version.workshop)
    if version.live:
        earlier = fallback_of(version)
        _swap(version, earlier)
        _record_swap(actor, gettext_noop("Model rolled back"), version.slot, version, earlier)


def fallback_of(live: Version) -> Version | None:
    """Where a rollback leads: the last model before this one that can still serve, else the shipped one."""
    others = {each.pk: each for each in versions_of(live.slot).exclude(pk=live.pk).defer("report")}
    earlier = live
    while step := others.pop(earlier.replaced_id or 0, None):
        if (earlier := step).usable and store.find_folder(earlier.checksum):
            return earlier
    folder = kinds[live.task].shipped if live.task in kinds else None
    return _shipped(live.slot, folder) if folder and live.origin != Origin.SHIPPED else None


def remove_slot(slot: Slot) -> None:
    """Forget the models of a product or workstation that is gone. Their files are cleared later."""
    versions_of(slot).delete()


def lock(slot: Slot) -> None:
    """Until the transaction ends, nobody else changes this workshop's versions or runs."""
    Workshop.objects.select_for_update(no_key=True).values_list("pk").get(pk=slot.workshop.pk)


def storable(value: Any) -> Any:
    """As a JSON column takes it: NumPy's numbers become Python's, and those that are not finite, None."""
    text = json.dumps(value, default=lambda each: each.tolist() if hasattr(each, "tolist") else str(each))
    return json.loads(
        text.replace("\\u0000", "\\ufffd"),
        parse_constant=lambda name: None,
        parse_float=lambda digits: number if math.isfinite(number := float(digits)) else None,
    )


def _or_shipped(slot: Slot, live: Version | None) -> Version | None:
    """An upgrade may bring another shipped model, which then takes the place of the old one."""
    folder = kinds[slot.task].shipped if slot.task in kinds else None
    if folder is None or (live and live.origin != Origin.SHIPPED):
        return live
    checksum = store.shipped_checksum(folder)
    if live and live.checksum == checksum:
        return live
    with transaction.atomic():
        lock(slot)
        live = versions_of(slot).filter(live=True).first()
        if live and (live.origin != Origin.SHIPPED or live.checksum == checksum):
            return live
        shipped = _shipped(slot, folder)
        _swap(live, shipped)
        return shipped


def _shipped(slot: Slot, folder: Path) -> Version:
    checksum, rows = store.shipped_checksum(folder), versions_of(slot).filter(origin=Origin.SHIPPED)
    if found := rows.filter(checksum=checksum, has_files=True).first():
        return found
    with transaction.atomic():
        lock(slot)
        rows.update(has_files=Q(checksum=checksum))
        return rows.filter(checksum=checksum).first() or _add(slot, folder, checksum, None, origin=Origin.SHIPPED)


def _add(slot: Slot, folder: Path, checksum: str, actor: Actor, **fields: object) -> Version:
    return Version.objects.create(
        **slot.fields,
        **fields,
        number=(versions_of(slot).aggregate(last=Max("number"))["last"] or 0) + 1,
        checksum=checksum,
        size_bytes=store.size_of(folder),
        created_by=actor_name(actor)[:150],
        report=_report_in(folder / REPORT_FILE),
    )


def _report_in(path: Path) -> dict[str, Any]:
    """A model works without one."""
    try:
        report = storable(json.loads(path.read_bytes())) if path.stat().st_size <= LARGEST_REPORT_BYTES else {}
    except (OSError, ValueError, RecursionError):
        return {}
    return report if isinstance(report, dict) else {}


def _swap(old: Version | None, new: Version | None) -> None:
    if old:
        old.live = False
        old.save(update_fields=["live"])
    if new:
        new.live, new.deployed = True, timezone.now()
        new.save(update_fields=["live", "deployed", "replaced"])


def _record_swap(actor: Actor, action: str, slot: Slot, old: Version | None, new: Version | None) -> None:
    names = (old.name if old else "", new.name if new else "")
    record(actor, action, slot, {gettext_noop("live version"): names}, slot.workshop)
