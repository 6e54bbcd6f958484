"""What the line tells a station, and the pictures that it asks for."""

import uuid
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from inspection.quality import codes
from inspection.quality.models import Capture, Source, Station
from inspection.quality.recording import Arrival, Finding, make_record
from inspection.quality.stations import station_of
from twin.equipment.models import Trigger
from twin.layout.models import Workshop
from vision.errors import InputError

TILE_WITHIN = timedelta(seconds=60)
FORGOTTEN_AFTER = timedelta(days=7)


def set_part(workshop: Workshop, station: str, part: str) -> None:
    code = codes.from_name(part)
    workshop.inspection_stations.filter(slug=station).exclude(part=code).update(part=code, part_since=timezone.now())


def on_trigger(trigger: Trigger) -> None:
    station = station_of(trigger.workshop, trigger.station)
    request_picture(station, codes.from_name(trigger.part), key=trigger.key, act_by=trigger.act_by, triggered=True)


def request_picture(
    station: Station, part: str = "", *, key: uuid.UUID | None = None, act_by: datetime | None = None, **kind: bool
) -> Capture:
    """The station's edge answers with a frame that is made after it hears of this."""
    if station.workshop.plan.camera(station.camera) is None:
        raise InputError("The inspection station “%(station)s” has no camera.", station=station.name)
    key, own_limit = key or uuid.uuid4(), timezone.now() + timedelta(seconds=station.product.deadline_s)
    fields = {"part": part or station.part or f"{station.slug}-{key.hex[:8]}", "act_by": act_by or own_limit}
    return station.captures.get_or_create(key=key, defaults={**fields, **kind, "batch": station.batch})[0]


def request_tile(station: Station) -> Capture:
    return request_picture(station, act_by=timezone.now() + TILE_WITHIN, tile=True)


def give_up_captures(now: datetime) -> None:
    """A part that was asked about and never seen gets a record too, and is held."""
    for capture in Capture.objects.filter(answered=False, act_by__lt=now).select_related("station__product"):
        with transaction.atomic():
            if Capture.objects.filter(pk=capture.pk, answered=False).update(answered=True) and not capture.tile:
                station, trigger = capture.station, capture.key if capture.triggered else None
                key = f"missed:{capture.key.hex}"
                arrival = Arrival(
                    station.product,
                    Source.CAMERA,
                    key,
                    capture.part,
                    station=station,
                    time=capture.time,
                    trigger=trigger,
                )
                make_record(arrival, Finding())


def forget_captures(now: datetime) -> None:
    Capture.objects.filter(time__lt=now - FORGOTTEN_AFTER).delete()
