"""The plan's inspection stations, as QC sets them up."""

import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_noop

from inspection.quality.models import Station
from twin.accounts.audit import Actor, record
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


def places_of(workshop: Workshop) -> dict[str, Workstation]:
    return {place.slug: place for place in workshop.plan.workstations if place.kind == "inspection"}


def station_of(workshop: Workshop, slug: str) -> Station:
    station = workshop.inspection_stations.select_related("product").filter(slug=slug).first()
    if station is None:
        raise InputError("The inspection station “%(station)s” is not set up.", station=slug[:50])
    station.product.workshop = workshop
    return station


@transaction.atomic
def set_up_station(workshop: Workshop, slug: str, actor: Actor, **fields: Any) -> Station:
    if slug not in places_of(workshop):
        raise InputError("The floor plan has no inspection station “%(station)s”.", station=slug[:50])
    station = workshop.inspection_stations.filter(slug=slug).first() or Station(workshop=workshop, slug=slug)
    before = _described(station)
    for name, value in fields.items():
        setattr(station, name, value)
    if not station.product_id:
        raise InputError("Choose the product that this station inspects.")
    if station.camera and workshop.plan.camera(station.camera) is None:
        raise InputError("There is no camera “%(camera)s”.", camera=station.camera)
    if station.every_s and not station.camera:
        raise InputError("Taking pictures at an interval needs a camera.")
    if station.folder and station.folder != before["folder"] and _runs_here(station):
        _check_folder(Path(os.path.expanduser(station.folder)))  # noqa: PTH111 - pathlib's raises on an unknown user
    station.save()
    changes = {words: (before[name], _described(station)[name]) for name, words in SETTINGS.items()}
    record(actor, gettext_noop("Inspection station set up"), station, changes, workshop)
    return station


@transaction.atomic
def switch_off(station: Station, actor: Actor) -> None:
    """Its records stay."""
    record(actor, gettext_noop("Inspection station switched off"), station, workshop=station.workshop)
    clear_status(station.workshop, station.slug)
    station.delete()


def _runs_here(station: Station) -> bool:
    link = station.workshop.camera_links.filter(slug=station.camera).first()
    return (link.token if link else station.edge) is None


def _check_folder(folder: Path) -> None:
    if not (folder.is_absolute() and os.path.isdir(folder)):  # noqa: PTH112 - pathlib's raises on a name too long
        raise InputError("The server has no folder “%(folder)s”. Give its whole path.", folder=folder)
    folder, own = folder.resolve(), Path(settings.TWIN_HOME).resolve()
    if own.is_relative_to(folder) or folder.is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise InputError(
            "“%(folder)s” holds the twin's own pictures, which it would inspect without end.", folder=folder
        )


def _described(station: Station) -> dict[str, str]:
    return {name: str(getattr(station, name, None) or "") for name in SETTINGS}
