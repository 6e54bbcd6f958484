"""The plan's inspection stations, as QC sets them up."""

import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_noop

from inspection.quality.models import Archive, Changeover, Product, Station
from twin.accounts.audit import Actor, record
from twin.layout.edges import UNASSIGNED
from twin.layout.models import Workshop
from twin.plan.shapes import Workstation
from twin.workstations.status import clear_status
from vision.errors import InputError

SETTINGS = {
    "product": gettext_noop("product"),
    "batch": gettext_noop("batch"),
    "camera": gettext_noop("camera"),
    "every_s": gettext_noop("seconds between pictures"),
    "folder": gettext_noop("watched folder"),
    "edge": gettext_noop("edge"),
}

switch_off_checks: list[Callable[[Station], None]] = []


def before_switch_off(check: Callable[[Station], None]) -> None:
    """Let a later app refuse, by raising InputError."""
    switch_off_checks.append(check)


def places_of(workshop: Workshop) -> dict[str, Workstation]:
    return {place.slug: place for place in workshop.plan.workstations if place.kind == "inspection"}


def station_of(workshop: Workshop, slug: str) -> Station:
    station = workshop.inspection_stations.select_related("product").filter(slug=slug).first()
    if station is None:
        raise InputError("The inspection station “%(station)s” is not set up.", station=slug[:50])
    station.product.workshop = workshop
    return station


def batch_at(station: Station, product: Product, time: datetime) -> str:
    """The batch of this product that the station was running then, if any."""
    earlier = Changeover.objects.filter(product__workshop=product.workshop_id, station=station.slug, time__lte=time)
    last = earlier.last()
    return last.batch if last and last.product_id == product.pk else ""


@transaction.atomic
def set_up_station(workshop: Workshop, slug: str, actor: Actor, **fields: Any) -> Station:
    if slug not in places_of(workshop):
        raise InputError("The floor plan has no inspection station “%(station)s”.", station=slug[:50])
    station = workshop.inspection_stations.filter(slug=slug).first() or Station(workshop=workshop, slug=slug)
    before, ran = _described(station), (station.product_id, station.batch)
    for name, value in fields.items():
        setattr(station, name, value)
    if not station.product_id:
        raise InputError("Choose the product that this station inspects.")
    if station.camera and workshop.plan.camera(station.camera) is None:
        raise InputError("There is no camera “%(camera)s”.", camera=station.camera)
    if station.every_s and not station.camera:
        raise InputError("Taking pictures at an interval needs a camera.")
    after = _described(station)
    if station.folder and runs_here(station):
        # A share that is away for a moment must not hold up a change of batch.
        moved = any(before[name] != after[name] for name in ("folder", "camera", "edge"))
        check_folder(station.folder, must_exist=moved)
    station.save()
    if (station.product_id, station.batch) != ran:
        Changeover.objects.create(product=station.product, station=slug, batch=station.batch)
    changes = {words: (before[name], after[name]) for name, words in SETTINGS.items()}
    record(actor, gettext_noop("Inspection station set up"), station, changes, workshop)
    return station


@transaction.atomic
def switch_off(station: Station, actor: Actor) -> None:
    """Its records stay."""
    for check in switch_off_checks:
        check(station)
    Changeover.objects.create(product=station.product, station=station.slug)
    record(actor, gettext_noop("Inspection station switched off"), station, workshop=station.workshop)
    clear_status(station.workshop, station.slug)
    station.delete()


def runs_here(station: Station) -> bool:
    """Whether the server's own edge has it."""
    if station.workshop.plan.camera(station.camera):
        return station.workshop.camera_links.filter(UNASSIGNED, slug=station.camera).exists()
    return station.edge is None or station.edge.built_in


def check_folder(name: str, *, must_exist: bool = False) -> None:
    """That the server's own edge may watch it."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises on an unknown user
    found = not must_exist or os.path.isdir(folder)  # noqa: PTH112 - pathlib's raises on a name too long
    if not (folder.is_absolute() and found):
        raise InputError("The server has no folder “%(folder)s”. Give its whole path.", folder=folder)
    folder, own = Path(os.path.realpath(folder)), Path(settings.TWIN_HOME).resolve()
    copies = [archive.root.resolve() for archive in Archive.objects.all()]
    copies += [Path(settings.TWIN_BACKUP_DIR).resolve()] if settings.TWIN_BACKUP_DIR else []
    holds = any(each.is_relative_to(folder) for each in (own, *copies))
    if holds or any(folder.is_relative_to(each) for each in (Path(settings.MEDIA_ROOT).resolve(), *copies)):
        raise InputError(
            "“%(folder)s” holds the twin's own pictures, which it would inspect without end.", folder=folder
        )


def _described(station: Station) -> dict[str, str]:
    return {name: str(getattr(station, name, None) or "") for name in SETTINGS}
