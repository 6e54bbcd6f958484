"""The jobs that edges run for inspection stations, and the records that they send back."""

import hashlib
import re
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from inspection.quality import codes, inspectors, pictures
from inspection.quality.intake import Destination
from inspection.quality.models import Capture, Product, Source, Station
from inspection.quality.recording import Arrival, Finding, make_record, stored_under
from inspection.quality.refusals import refuse
from inspection.quality.stations import check_folder, places_of, runs_here
from twin.accounts.models import Token
from twin.layout.edges import cameras_open_to
from twin.registry.models import Origin, Version
from twin.registry.versions import live_version, versions_of
from vision.edge import inspection_protocol as protocol
from vision.edge.jobs import Job
from vision.errors import InputError
from vision.inspection.pictures import decode_picture

PRESENT_S = 2  # a picture older than this may not be of the part that the line names now
OLDEST_S = 10 * 365 * 86_400
CAMERA_NAME = re.compile(r"\d{8}T\d{6}Z\.png")  # as an edge names its camera's pictures


def jobs_for(token: Token) -> list[Job]:
    """A station's camera decides which edge runs it, and watches its folder too."""
    stations = Station.objects.exclude(camera="", folder="").select_related("workshop", "product__workshop", "edge")
    folders = {
        station: _folder_for(token, station)
        for station in stations
        if station.slug in places_of(station.workshop) and (_camera_of(station) or _has_folder(token, station))
    }
    return [_job(station, folder) for station, folder in folders.items() if folder or _camera_of(station)]


def _camera_of(station: Station) -> str | None:
    """It may have been taken off the plan since."""
    return station.camera if station.workshop.plan.camera(station.camera) else None


def _has_folder(token: Token, station: Station) -> bool:
    return bool(station.folder) and (station.edge == token if station.edge else token.built_in)


def _folder_for(token: Token, station: Station) -> str:
    """A folder that was set for another edge comes here unchecked when that edge is revoked or loses its camera."""
    if token.built_in and station.folder and runs_here(station):
        try:
            check_folder(station.folder)
        except InputError as error:
            key = f"folder:{station.slug}:{hashlib.sha256(station.folder.encode()).hexdigest()}"
            refuse(station.workshop, key, error, station.slug)
            return ""
    return station.folder


def _job(station: Station, folder: str) -> Job:
    product, version = station.product, live_version(station.product.slot)
    settings = protocol.Settings(
        product=product.slug, thresholds=product.thresholds, folder=folder, every_s=station.every_s
    )
    return Job(
        purpose=protocol.PURPOSE,
        workshop=station.workshop.slug,
        station=station.slug,
        camera=_camera_of(station),
        models={protocol.MODEL_ROLE: version.checksum} if version else {},
        settings=settings.model_dump(mode="json"),
    )


def may_report(caller: object, station: Station) -> bool:
    """An assigned camera, or else a folder, gives the station to one edge. With neither, any may send to it."""
    if _camera_of(station):
        return station.camera in cameras_open_to(caller, station.workshop)
    return not station.folder or (isinstance(caller, Token) and _has_folder(caller, station))


def receive(station: Station, sent: protocol.Record, age_s: float, data: bytes | None, heat: bytes | None) -> None:
    """However often an edge delivers a record, it is stored once."""
    workshop, key = station.workshop, f"edge:{station.slug}:{sent.key}"
    product = workshop.products.filter(slug=sent.product).first() or station.product
    capture = _capture_of(station, sent)
    if sent.capture and sent.capture.tile and capture is None:
        return  # its scan is over
    arrival = _arrival(Destination(product, station), sent, key, min(max(age_s, 0), OLDEST_S))
    if stored_under(arrival):
        return
    finding = Finding()
    if sent.result and data:
        with inspectors.turn(len(data)):
            image = decode_picture(data, sent.name)
        finding = Finding(sent.result, _version_of(product, sent.model), data, image, heat)
    elif sent.capture is None:
        refuse(workshop, key, InputError("%(cause)s", cause=sent.error or sent.name), station.slug)
        return
    if capture and capture.tile:
        _keep_tile(capture, finding)
        return
    if capture:
        arrival = replace(arrival, trigger=capture.key if capture.triggered else None, act_by=capture.act_by)
        if product == station.product:  # after a change of product, the capture's batch may be the other's
            arrival = replace(arrival, running_batch=capture.batch)
    # With no picture, a retry takes an answered capture for a part already held, so both are stored or neither.
    with transaction.atomic() if finding.result is None else nullcontext():
        if capture is None or _answer(capture) or finding.result:
            make_record(arrival, finding)


def _arrival(to: Destination, sent: protocol.Record, key: str, age_s: float) -> Arrival:
    time = timezone.now() - timedelta(seconds=age_s)
    if not (sent.capture or CAMERA_NAME.fullmatch(sent.name)):
        return to.arrival(Source.FOLDER, sent.name, key, time)
    named = sent.capture.part if sent.capture else to.station and age_s < PRESENT_S and _part_at(to.station, time)
    part = named or f"{time.astimezone(to.product.workshop.tzinfo):%y%m%d-%H%M%S}-{sent.key[-4:]}"
    return replace(to, part=codes.from_name(part)).arrival(Source.CAMERA, sent.name, key, time)


def _part_at(station: Station, time: datetime) -> str:
    return station.part if station.part_since <= time else ""


def _capture_of(station: Station, sent: protocol.Record) -> Capture | None:
    with suppress(ValueError):
        return station.captures.filter(key=UUID(sent.capture.id)).first() if sent.capture and station.pk else None
    return None


def _answer(capture: Capture, **fields: object) -> bool:
    return bool(Capture.objects.filter(pk=capture.pk, answered=False).update(answered=True, **fields))


def _keep_tile(capture: Capture, finding: Finding) -> None:
    if finding.result is None or finding.image is None:
        _answer(capture)
        return
    kept = pictures.keep(capture.station.workshop, finding.data, finding.image, finding.heat_png)
    model = finding.version.checksum if finding.version else ""
    if not _answer(capture, picture=kept.picture, result=finding.result.model_dump(mode="json"), model=model):
        pictures.discard(kept.picture)


def _version_of(product: Product, checksum: str) -> Version | None:
    versions = versions_of(product.slot).defer("report")
    return (versions.filter(checksum=checksum) if checksum else versions.filter(origin=Origin.SHIPPED)).last()
